package dev.floe.probes.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.control.ControlClient;
import dev.floe.engine.control.ControlSocket;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import java.time.Duration;
import java.util.List;

/** Calls the control socket of a process of this host. */
public final class Control {
    /** How many processes to call side by side. */
    public static final int MAX_AT_ONCE = 64;

    private Control() {}

    /** Throws a {@link FloeException} if the process refuses or does not answer. */
    public static List<String> call(ProcessState process, Duration timeout, String verb, String... arguments) {
        if (process.isNative()) throw new FloeException("Process " + process.pid() + " does not run Floe's engine.");
        return send(process, timeout, verb, arguments);
    }

    /** The same for a watched process, whose monitor has verbs of its own. */
    static List<String> callMonitor(ProcessState process, Duration timeout, String verb, String... arguments) {
        if (process.phase() == Phase.FROZEN)
            throw new FloeException("Process " + process.pid() + " is frozen, so its libraries are left alone.");
        if (process.phase() == Phase.RUNNING && !process.stage().equals("joined"))
            throw new FloeException(
                    "Process " + process.pid() + " is still opening its libraries, or has begun to close them.");
        return send(process, timeout, verb, arguments);
    }

    private static List<String> send(ProcessState process, Duration timeout, String verb, String... arguments) {
        // Its pid may belong to another process by now, which the client would wait for.
        if (process.phase() == Phase.DEAD) throw new FloeException("Process " + process.pid() + " has ended.");
        return new ControlClient(ControlSocket.beside(process.path()), process.pid(), timeout).call(verb, arguments);
    }
}
