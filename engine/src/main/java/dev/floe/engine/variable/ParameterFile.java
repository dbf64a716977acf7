package dev.floe.engine.variable;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The {@code name = value} lines of a file, however an editor saved it.
 *
 * @param entries in the file's order
 * @param mistakes the lines that are no setting, comment or blank
 */
public record ParameterFile(List<Entry> entries, List<Mistake> mistakes) {
    private static final int LARGEST_FILE = 1 << 20;

    /** A setting, without its quotes and comment. Lines count from 1. */
    public record Entry(String name, String value, int line) {}

    /** A line that could not be read, and why. */
    public record Mistake(int line, String text, String reason) {}

    public static ParameterFile read(Path file) throws IOException {
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
            if (bytes.length > LARGEST_FILE) throw new IOException("it is over 1 MiB, so it is no parameter file");
            return parse(decode(bytes));
        }
    }

    /** Decodes UTF-8, or the UTF-16 that Windows tools write. */
    public static String decode(byte[] bytes) {
        if (bytes.length >= 2) {
            int mark = (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
            if (mark == 0xfeff || mark == 0xfffe) return new String(bytes, StandardCharsets.UTF_16);
            if (bytes[0] != 0 && bytes[1] == 0) return new String(bytes, StandardCharsets.UTF_16LE);
            if (bytes[0] == 0 && bytes[1] != 0) return new String(bytes, StandardCharsets.UTF_16BE);
        }
        return new String(bytes, StandardCharsets.UTF_8);
    }

    public static ParameterFile parse(String text) {
        List<Entry> entries = new ArrayList<>();
        List<Mistake> mistakes = new ArrayList<>();
        int number = 0;
        for (String raw : plain(text).split("\n", -1)) {
            number++;
            String line = raw.strip();
            if (line.isEmpty() || line.startsWith("#") || line.startsWith("//") || line.startsWith(";")) continue;
            try {
                entries.add(entry(line, number));
            } catch (IllegalArgumentException e) {
                mistakes.add(new Mistake(number, line, String.valueOf(e.getMessage())));
            }
        }
        return new ParameterFile(List.copyOf(entries), List.copyOf(mistakes));
    }

    /** Undoes what editors and web pages add: other line ends, byte order marks, unbreakable spaces. */
    public static String plain(String text) {
        return text.replace("\r\n", "\n")
                .replace('\r', '\n')
                .replace("\ufeff", "")
                .replace("\u200b", "")
                .replace('\u00a0', ' ')
                .replace('\u202f', ' ');
    }

    private static Entry entry(String line, int number) {
        int equals = line.indexOf('=');
        String name = equals < 0 ? "" : line.substring(0, equals).strip();
        if (name.isEmpty() || name.contains(" ") || name.contains("\t") || name.contains("#")) {
            throw new IllegalArgumentException("a setting is written as name = value");
        }
        return new Entry(name, value(line.substring(equals + 1)), number);
    }

    private static String value(String afterEquals) {
        String value = afterEquals.strip();
        int quote = value.isEmpty() ? -1 : "\"'\u201c\u2018".indexOf(value.charAt(0));
        if (quote < 0)
            return afterEquals.substring(0, commentStart(afterEquals)).strip();
        int end = value.indexOf("\"'\u201d\u2019".charAt(quote), 1);
        if (end < 0) throw new IllegalArgumentException("the quote is not closed");
        String rest = value.substring(end + 1).strip();
        if (!rest.isEmpty() && !rest.startsWith("#") && !rest.startsWith("//")) {
            throw new IllegalArgumentException("only a comment may follow the closing quote");
        }
        return value.substring(1, end);
    }

    /** Two slashes need a space on both sides to start a comment, because paths and addresses have them too. */
    private static int commentStart(String text) {
        int hash = text.indexOf('#');
        int slashes = (text.replace('\t', ' ') + " ").indexOf(" // ");
        return Math.min(hash < 0 ? text.length() : hash, slashes < 0 ? text.length() : slashes);
    }
}
