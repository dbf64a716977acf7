package dev.floe.cli.kit;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command shares. A command throws {@code FloeException} for bad input, which gives status 2. */
@Command(sortOptions = false)
public abstract class FloeCommand implements Callable<Integer> {
    public static final int FINE = 0;
    public static final int PROBLEM_FOUND = 1;
    public static final int BAD_INPUT = 2;

    @Spec
    protected CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Tells bad input in one line, and gives its status. Any other failure is thrown again. */
    public static <E extends Exception> int reportFailure(String command, E failure, PrintWriter out, PrintWriter err)
            throws E {
        Throwable cause = failure instanceof UncheckedIOException wrapper ? wrapper.getCause() : failure;
        if (!(cause instanceof FloeException || cause instanceof IOException)) throw failure;
        String message = cause instanceof FloeException ? String.valueOf(cause.getMessage()) : cause.toString();
        out.flush();
        err.println(command + ": " + Text.printableLines(message));
        return BAD_INPUT;
    }

    protected final CommandSet commands() {
        return (CommandSet) spec.root().userObject();
    }

    /** Where results go. */
    protected final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    /** Where everything else goes. */
    protected final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    /** Tells the user something that is no result, under the command's name. */
    protected final void say(String line) {
        err().println(spec.qualifiedName() + ": " + Text.printable(line));
        err().flush();
    }
}
