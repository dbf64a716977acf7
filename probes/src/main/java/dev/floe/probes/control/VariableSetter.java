package dev.floe.probes.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.control.ControlClient;
import dev.floe.engine.control.Verbs;
import dev.floe.probes.control.VariableChange.Outcome;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Parallel;
import java.time.Duration;
import java.util.List;

/** Sets a variable in processes of this host. */
public final class VariableSetter {

    private VariableSetter() {}

    /** Asks the processes side by side, so that a silent one does not hold up the others. Keeps their order. */
    public static List<VariableChange> set(List<ProcessState> processes, String name, String value, Duration timeout) {
        return Parallel.map(processes, Control.MAX_AT_ONCE, process -> set(process, name, value, timeout));
    }

    private static VariableChange set(ProcessState process, String name, String value, Duration timeout) {
        try {
            List<String> reply = process.isNative()
                    ? LibraryWrite.set(process, name, value, timeout)
                    : Control.call(process, timeout, Verbs.SET, name, value);
            if (reply.size() < 3) throw new FloeException("Process " + process.pid() + " gave an incomplete reply.");
            return new VariableChange(
                    process.rank(), process.pid(), Outcome.SET, reply.get(0), reply.get(1), reply.get(2), "");
        } catch (FloeException e) {
            boolean refused = e instanceof ControlClient.RefusedException || e instanceof LibraryWrite.Refusal;
            Outcome outcome = refused ? Outcome.REFUSED : Outcome.UNREACHABLE;
            return new VariableChange(
                    process.rank(), process.pid(), outcome, name, "", value, String.valueOf(e.getMessage()));
        }
    }
}
