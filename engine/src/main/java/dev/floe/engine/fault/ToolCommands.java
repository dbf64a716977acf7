package dev.floe.engine.fault;

import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.text.Shell;

/** The {@code floe} commands that a failed process runs, or tells its user to run, as lines for a shell. */
public final class ToolCommands {
    /** The system property in which a launcher passes the shell command that starts Floe's tools. */
    public static final String PROPERTY = "floe.command";

    private ToolCommands() {}

    static boolean launcherNamedThem() {
        return System.getProperty(PROPERTY) != null;
    }

    static String announce() {
        return tools() + " attach --announce " + pid() + " </dev/null >&2";
    }

    static String snapshot() {
        return tools() + " snapshot " + pid() + " -o floe-fault-" + pid() + ".snapshot </dev/null >&2";
    }

    /** Opens the debugger on the controlling terminal, and resumes when it ends. With no terminal, the freeze stays. */
    static String debug() {
        return "if (: </dev/tty) 2>/dev/null; then " + tools() + " attach --then-resume " + pid()
                + " </dev/tty >/dev/tty 2>&1; else echo 'floe: there is no terminal to open a debugger on' >&2; fi";
    }

    /** The lines that tell how to attach to this process and how to end its freeze. */
    static String advice() {
        return advice(Long.toString(pid()), Long.toString(pid()));
    }

    /** The same for any targets: the one to attach to, and the one to resume or end. */
    public static String advice(String first, String all) {
        String folder = System.getenv("FLOE_DIR");
        String floe = folder == null || folder.isEmpty()
                ? "floe"
                : "FLOE_DIR=" + Shell.quote(FloeDirectory.path().toString()) + " floe";
        return "  attach:  " + floe + " attach " + first + "\n  go on:   " + floe + " resume " + all + "\n  end it:  "
                + floe + " kill " + all;
    }

    private static String tools() {
        return System.getProperty(PROPERTY, "floe");
    }

    private static long pid() {
        return ProcessIdentity.self().pid();
    }
}
