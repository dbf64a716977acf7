package dev.floe.cli;

import dev.floe.cli.inspect.WhyCommand;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.StandardStream;
import dev.floe.cli.launch.WatchLaunch;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The entry point of {@code floe}. */
public final class Main {
    private Main() {}

    public static void main(String[] given) throws IOException {
        PrintWriter out = new StandardStream(new FileOutputStream(FileDescriptor.out));
        PrintWriter err = new StandardStream(new FileOutputStream(FileDescriptor.err));
        int status = execute(withHelpAsOption(given), out, err);
        if (out.checkError() && outputGoesToAFile()) {
            err.println("floe: could not write all of the output. Is the disk full?");
            if (status == FloeCommand.FINE) status = FloeCommand.BAD_INPUT;
        }
        System.exit(status);
    }

    // Setting up the parser of options takes longer than all the rest of a usual 'watch' or 'why'. The floe script
    // chooses their class archives by the same conditions.
    private static int execute(String[] arguments, PrintWriter out, PrintWriter err) throws IOException {
        String command = arguments.length > 0 ? arguments[0] : "";
        boolean optionFollows = arguments.length > 1 && arguments[1].startsWith("-");
        if (command.equals("watch") && arguments.length > 1) {
            WatchLaunch.warmUp();
            if (!optionFollows)
                return new WatchLaunch(List.of(arguments).subList(1, arguments.length), null, null, err).become();
        }
        if (command.equals("why") && arguments.length <= 2 && !optionFollows) {
            try {
                return WhyCommand.withoutOptions(arguments.length == 2 ? arguments[1] : null, out);
            } catch (RuntimeException failure) {
                return FloeCommand.reportFailure("floe why", failure, out, err);
            }
        }
        return Commands.toRun(arguments).setOut(out).setErr(err).execute(arguments);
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
