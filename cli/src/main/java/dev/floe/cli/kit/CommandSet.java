package dev.floe.cli.kit;

import java.io.PrintWriter;
import picocli.CommandLine;

/** The commands of {@code floe}, as a command that runs or lists the others sees them. */
public interface CommandSet {
    CommandLine all();

    /** Only the command that the arguments name, since reading every command's annotations slows start-up. */
    CommandLine toRun(String... arguments);

    /** Runs a command in this JVM, and gives its exit status. */
    default int execute(PrintWriter out, PrintWriter err, String... arguments) {
        int status = toRun(arguments).setOut(out).setErr(err).execute(arguments);
        out.flush();
        return status;
    }
}
