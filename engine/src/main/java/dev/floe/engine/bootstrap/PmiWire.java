package dev.floe.engine.bootstrap;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** PMI-1's lines of {@code key=value} pairs. No error quotes a line, since values hold secrets. */
final class PmiWire {
    static final int MAX_LINE_LENGTH = 64 * 1024;

    private final InputStream in;
    private final OutputStream out;

    /** One line from the launcher. */
    record Reply(String command, Map<String, String> fields) {
        String text(String key) throws IOException {
            String value = fields.get(key);
            if (value == null) throw new IOException("PMI's " + command + " has no " + key);
            return value;
        }

        int number(String key) throws IOException {
            try {
                return Integer.parseInt(text(key));
            } catch (NumberFormatException e) {
                throw new IOException("the " + key + " in PMI's " + command + " is not a number", e);
            }
        }
    }

    PmiWire(InputStream in, OutputStream out) {
        this.in = in;
        this.out = out;
    }

    Reply ask(String request, String expected) throws IOException {
        send(request);
        return receive(expected);
    }

    void send(String request) throws IOException {
        out.write(("cmd=" + request + "\n").getBytes(StandardCharsets.ISO_8859_1));
    }

    Reply receive(String expected) throws IOException {
        Map<String, String> fields = new HashMap<>();
        for (String pair : line(expected).strip().split(" +")) {
            int equals = pair.indexOf('=');
            if (equals > 0) fields.putIfAbsent(pair.substring(0, equals), pair.substring(equals + 1));
        }
        if (!expected.equals(fields.get("cmd")))
            throw new IOException("the PMI server did not answer with " + expected);
        Reply reply = new Reply(expected, fields);
        if (fields.containsKey("rc") && reply.number("rc") != 0) {
            throw new IOException("the PMI server's " + expected + " reports error " + reply.number("rc"));
        }
        return reply;
    }

    private String line(String expected) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) throw new IOException("the PMI server hung up before its " + expected);
            if (line.length() == MAX_LINE_LENGTH) throw new IOException("a PMI line is longer than 64 KiB");
            line.append((char) next);
        }
        return line.toString();
    }
}
