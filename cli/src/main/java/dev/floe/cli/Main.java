package dev.floe.cli;

import dev.floe.cli.kit.StandardStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import picocli.CommandLine;

/** The entry point of {@code floe}. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        CommandLine line = Commands.toRun(arguments)
                .setOut(new StandardStream(new FileOutputStream(FileDescriptor.out)))
                .setErr(new StandardStream(new FileOutputStream(FileDescriptor.err)));
        int status = line.execute(arguments);
        line.getOut().flush();
        System.exit(status);
    }
}
