package dev.floe.cli;

import picocli.CommandLine;

/** The entry point of {@code floe}. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        CommandLine line = Commands.toRun(arguments);
        int status = line.execute(arguments);
        line.getOut().flush();
        System.exit(status);
    }
}
