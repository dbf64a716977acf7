package dev.floe.cli.interactive;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.api.FloeException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Runs the shell's commands from a stream. */
final class Script {
    private static final int MAX_LINE_LENGTH = 1 << 20;

    private final Shell shell;
    private final InputStream in;
    private boolean afterReturn;

    Script(Shell shell, InputStream in) {
        this.shell = shell;
        this.in = in;
    }

    /** Gives the status that {@code exit} named, or else the highest of the commands. */
    int run(PrintWriter out, PrintWriter err) throws IOException {
        int highest = FloeCommand.FINE;
        int number = 0;
        for (String line = readLine(); line != null; line = readLine()) {
            number++;
            int status = shell.execute(line, out, err);
            highest = Math.max(highest, status);
            int asked = shell.exitStatus().orElse(-1);
            if (asked >= 0) return Words.of(line).size() > 1 ? asked : highest;
            if (status != FloeCommand.BAD_INPUT) continue;
            if (Words.command(line).equals("use")) {
                throw new FloeException("stopped at line " + number + ", since the rest would act on another target.");
            }
            err.println("floe shell: line " + number + " failed.");
        }
        return highest;
    }

    // No further buffer, because a debugger that a line opens reads the lines after it.
    private @Nullable String readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int next = in.read();
        if (afterReturn && next == '\n') next = in.read();
        for (; next != '\n' && next != '\r'; next = in.read()) {
            if (next < 0 && line.size() == 0) return null;
            if (next < 0) break;
            if (next == 0 || line.size() == MAX_LINE_LENGTH) {
                throw new FloeException("the standard input is not a script. Save it as UTF-8, a command a line.");
            }
            line.write(next);
        }
        afterReturn = next == '\r';
        return line.toString(StandardCharsets.UTF_8).strip();
    }
}
