package dev.floe.cli;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.StandardStream;
import dev.floe.cli.launch.WatchLaunch;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;

/** The entry point of {@code floe}. */
public final class Main {
    private Main() {}

    public static void main(String[] given) throws IOException {
        String[] arguments = withHelpAsOption(given);
        if (arguments.length > 1 && arguments[0].equals("watch")) {
            WatchLaunch.warmUp();
            // The job waits for this, and setting up the parser of options would take longer than all the rest.
            if (!arguments[1].startsWith("-")) {
                List<String> command = List.of(arguments).subList(1, arguments.length);
                System.exit(new WatchLaunch(
                                command, null, null, new StandardStream(new FileOutputStream(FileDescriptor.err)))
                        .become());
            }
        }
        CommandLine line = Commands.toRun(arguments)
                .setOut(new StandardStream(new FileOutputStream(FileDescriptor.out)))
                .setErr(new StandardStream(new FileOutputStream(FileDescriptor.err)));
        int status = line.execute(arguments);
        if (line.getOut().checkError() && outputGoesToAFile()) {
            line.getErr().println("floe: could not write all of the output. Is the disk full?");
            if (status == FloeCommand.FINE) status = FloeCommand.BAD_INPUT;
        }
        System.exit(status);
    }

    /** {@code floe help [COMMAND]} works as it does in the shell. */
    private static String[] withHelpAsOption(String[] arguments) {
        if (arguments.length == 0 || !arguments[0].equals("help")) return arguments;
        return arguments.length == 1 ? new String[] {"--help"} : new String[] {arguments[1], "--help"};
    }

    // A pipe's reader may leave early, as 'head' does, and then nothing is lost.
    private static boolean outputGoesToAFile() {
        try {
            Path output = Path.of("/dev/stdout").toRealPath();
            return Files.isRegularFile(output) || output.equals(Path.of("/dev/full"));
        } catch (IOException noName) {
            return false;
        }
    }
}
