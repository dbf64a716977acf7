package dev.floe.cli;

import dev.floe.cli.kit.StandardStream;
import picocli.CommandLine;

/** The entry point of {@code floe}. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        CommandLine line =
                Commands.toRun(arguments).setOut(new StandardStream(System.out)).setErr(new StandardStream(System.err));
        int status = line.execute(arguments);
        line.getOut().flush();
        System.exit(status);
    }
}
