package dev.floe.probes.diagnosis;

import dev.floe.engine.schema.WorkerSchema.UserCode;
import dev.floe.engine.text.Text;
import dev.floe.probes.debug.ThreadStack;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.WorkerState;
import java.util.ArrayList;
import java.util.List;

/** Workers that stand still, because a handler or a callback does not return, or because nobody drives them. */
final class BlockedWorkerRule implements Rule {
    static final String ADVICE =
            "A worker serves nobody until its handler returns. Hand slow work to another thread, and answer from there on a thread-safe worker.";

    private static final long BLOCKED_MILLIS = 1000;
    private static final long UNDRIVEN_MILLIS = 5000;
    private static final int MAX_FRAMES = 4;

    @Override
    public List<Finding> apply(WaitGraph graph) {
        List<Finding> findings = new ArrayList<>();
        for (RankView view : graph.ranks()) {
            ProcessState process = view.process();
            for (WorkerState worker : process.workers()) {
                if (isBlocked(process, worker)) {
                    findings.add(Finding.waiting(
                            "blocked-handler",
                            view.rank(),
                            describe(process, worker),
                            stacks(graph.connections(), process),
                            ADVICE));
                } else if (isUndriven(process, worker)) {
                    findings.add(
                            Finding.waiting(
                                    "undriven-worker",
                                    view.rank(),
                                    "has not driven its worker for "
                                            + Text.millis(process.age(worker.drivenAt()))
                                            + ", so its callbacks, futures and non-blocking collectives stand still",
                                    oldestPending(process, worker),
                                    "Nothing is wrong if it comes back to Floe. Waiting for a future drives nothing: await the request, call progress, or use a thread-safe worker."));
                }
            }
        }
        return findings;
    }

    private static List<String> oldestPending(ProcessState process, WorkerState worker) {
        return process.queues().stream()
                .filter(entry -> entry.worker() == worker.id() && !entry.isUnexpected())
                .limit(1)
                .map(entry -> "its oldest pending request, with " + Phrases.endpoint(process, worker.id(), entry.peer())
                        + " and "
                        + Phrases.tag(entry) + ", is " + Text.millis(process.age(entry.since())) + " old"
                        + Phrases.startedAt(List.of(entry)))
                .toList();
    }

    static boolean isBlocked(ProcessState process, WorkerState worker) {
        return worker.runsUserCode() && hasStoodFor(process, worker, BLOCKED_MILLIS);
    }

    private static boolean isUndriven(ProcessState process, WorkerState worker) {
        return worker.hooks().filter(hooks -> hooks.callbacks() > 0).isPresent()
                && hasStoodFor(process, worker, UNDRIVEN_MILLIS);
    }

    static boolean hasStoodFor(ProcessState process, WorkerState worker, long millis) {
        return process.phase() == Phase.RUNNING && worker.open() && process.age(worker.drivenAt()) >= millis;
    }

    /** Gives {@code has stood still for 11 s, and is in the handler of active message 3 from endpoint 1}. */
    static String describe(ProcessState process, WorkerState worker) {
        WorkerState.Hooks hooks = worker.hooks().orElseThrow();
        String code = hooks.describeRunning();
        if (hooks.running() == UserCode.HANDLER)
            code += " from " + Phrases.endpoint(process, worker.id(), hooks.handlerPeer());
        return "has stood still for " + Text.millis(process.age(worker.drivenAt())) + ", and is in " + code;
    }

    static List<String> stacks(Connections connections, ProcessState process) {
        List<String> lines = new ArrayList<>();
        for (ThreadStack thread : connections.threadsOf(process)) {
            List<String> frames = thread.framesInsidePoll();
            if (!frames.isEmpty())
                lines.add("thread \"" + thread.name() + "\" is at "
                        + String.join(" < ", frames.subList(0, Math.min(MAX_FRAMES, frames.size()))));
        }
        return lines;
    }
}
