package dev.floe.cli.kit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Which of the standard streams are terminals. */
public final class Terminal {
    public static final String CLEAR_SCREEN = "\u001b[H\u001b[2J";

    private Terminal() {}

    public static boolean isInput() {
        return isTerminal(0);
    }

    public static boolean isOutput() {
        return isTerminal(1);
    }

    public static boolean isError() {
        return isTerminal(2);
    }

    /** Whether standard output is a terminal whose cursor can move. */
    public static boolean canRedraw() {
        return isOutput() && !isDumb();
    }

    private static boolean isDumb() {
        return "dumb".equals(System.getenv("TERM"));
    }

    public static boolean allowsColour() {
        return System.getenv().getOrDefault("NO_COLOR", "").isEmpty() && !isDumb();
    }

    // Reading the link costs far less at start-up than a first downcall to isatty.
    private static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty") || device.equals("/dev/console");
        } catch (IOException noProcFileSystem) {
            return false;
        }
    }
}
