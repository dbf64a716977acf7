package dev.floe.probes.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.control.ControlClient;
import dev.floe.engine.control.ControlSocket;
import dev.floe.engine.control.SetVerb;
import dev.floe.probes.control.VariableChange.Outcome;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Sets a variable in processes of this host. */
public final class RemoteVariables {
    private static final int MOST_AT_ONCE = 64;

    private RemoteVariables() {}

    /** Asks the processes side by side, so that a silent one does not hold up the others. Keeps their order. */
    public static List<VariableChange> set(List<ProcessState> processes, String name, String value, Duration timeout) {
        try (ExecutorService threads = Executors.newFixedThreadPool(MOST_AT_ONCE)) {
            List<CompletableFuture<VariableChange>> changes = processes.stream()
                    .map(process -> CompletableFuture.supplyAsync(() -> set(process, name, value, timeout), threads))
                    .toList();
            return changes.stream().map(CompletableFuture::join).toList();
        }
    }

    private static VariableChange set(ProcessState process, String name, String value, Duration timeout) {
        try {
            // Its pid may belong to another process by now, which the client would wait for.
            if (process.phase() == Phase.DEAD) throw new FloeException("Process " + process.pid() + " has ended.");
            List<String> reply = new ControlClient(ControlSocket.beside(process.path()), process.pid(), timeout)
                    .call(SetVerb.NAME, name, value);
            if (reply.size() < 3) throw new FloeException("Process " + process.pid() + " gave an incomplete reply.");
            return new VariableChange(
                    process.rank(), process.pid(), Outcome.SET, reply.get(0), reply.get(1), reply.get(2), "");
        } catch (FloeException e) {
            Outcome outcome = e instanceof ControlClient.RefusedException ? Outcome.REFUSED : Outcome.UNREACHABLE;
            return new VariableChange(
                    process.rank(), process.pid(), outcome, name, "", value, String.valueOf(e.getMessage()));
        }
    }
}
