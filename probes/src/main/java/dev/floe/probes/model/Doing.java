package dev.floe.probes.model;

import dev.floe.engine.schema.WaitSchema;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What a process is doing, or did last, in a few words.
 *
 * @param millis for how long, or -1
 * @param longer whether it had begun before the first reading, so that the time is only a lower bound
 */
public record Doing(Kind kind, String text, long millis, boolean longer) {
    /** A worker notes that it is driven on a clock of 50 ms. */
    private static final long AWAY_MILLIS = 250;

    /** A sleeping JVM's own threads take less of a CPU than this. */
    private static final double COMPUTING_LOAD = 0.05;

    public enum Kind {
        /** Starting, ending, failed or not watched. */
        OTHER,
        /** Inside a call that waits, or that polls in vain. */
        WAITING,
        /** In its own code. */
        AWAY,
        /** Its workers are driven, and no wait has stalled. */
        ACTIVE
    }

    private Doing(Kind kind, String text, long millis) {
        this(kind, text, millis, false);
    }

    /** What one reading says. */
    static Doing of(ProcessState process) {
        return of(process, -1, 0, false);
    }

    /** What follows this, given the process's CPU load and whether messages have moved in the time between. */
    Doing next(ProcessState process, double load, long elapsedMillis, boolean moved, boolean wasFirst) {
        Doing now = of(process, load, elapsedMillis, moved);
        if (now.kind != Kind.ACTIVE) return now;
        boolean goesOn = kind == Kind.ACTIVE && text.equals(now.text);
        return new Doing(
                now.kind, now.text, elapsedMillis + (goesOn ? Math.max(0, millis) : 0), wasFirst || (goesOn && longer));
    }

    private static Doing of(ProcessState process, double load, long elapsedMillis, boolean moved) {
        Phase phase = process.phase();
        List<FaultState> faults = process.faults();
        if (!faults.isEmpty() && (phase == Phase.FROZEN || phase == Phase.DEAD))
            return new Doing(
                    Kind.OTHER,
                    faults.getLast().headline(),
                    process.age(faults.getLast().at()));
        if (process.hasClosed() && process.hasLeaked()) return other("closed, with objects not returned");
        // A server's threads wait for its quiet clients all the time.
        if (moved && phase == Phase.RUNNING && process.workers().stream().anyMatch(WorkerState::isListening))
            return ofWorkers(process, load, elapsedMillis, true);
        Optional<Wait> latest = process.calls().stream()
                .min(Comparator.comparing((Wait wait) -> !wait.isBlocked())
                        .thenComparingLong(wait -> wait.isBlocked() ? 0 : -wait.since()));
        if (latest.isPresent() && !(process.hasClosed() && process.isNative()))
            return around(latest.get(), process, load, elapsedMillis);
        if (process.isUnwatched()) return other("not watched");
        if (!process.stage().equals("joined") && !process.stage().equals("standalone")) return other(process.stage());
        if (process.isNative()) {
            // The monitor rewrites a thread's row as a wait begins.
            boolean isTorn = process.reading().image().table(WaitSchema.TABLE).torn() > 0;
            return other(isTorn ? "starting a call to MPI" : "outside MPI");
        }
        return phase == Phase.RUNNING ? ofWorkers(process, load, elapsedMillis, moved) : other("not in a wait");
    }

    private static Doing around(Wait call, ProcessState process, double load, long elapsedMillis) {
        long millis = process.millisIn(call);
        if (call.isBlocked()) return new Doing(Kind.WAITING, "in " + call.place(), millis);
        if (process.isPolling(call)) return new Doing(Kind.WAITING, "polling in " + call.place(), millis);
        boolean measured = process.phase() == Phase.RUNNING && load >= 0 && millis >= elapsedMillis;
        return new Doing(Kind.AWAY, (measured ? work(load) : "outside MPI") + ", after " + call.place(), millis);
    }

    private static Doing ofWorkers(ProcessState process, double load, long elapsedMillis, boolean moved) {
        List<WorkerState> workers =
                process.workers().stream().filter(WorkerState::open).toList();
        long away = Long.MAX_VALUE;
        for (WorkerState worker : workers) {
            long still = process.age(worker.drivenAt());
            if (still >= AWAY_MILLIS && worker.runsUserCode())
                return new Doing(Kind.AWAY, "in " + worker.hooks().orElseThrow().describeRunning(), still);
            if (worker.drivenAt() > 0) away = Math.min(away, still);
        }
        if (away == Long.MAX_VALUE) return other("outside Floe");
        // A thread-safe worker drives itself, so its time says nothing of the program's threads.
        boolean selfDriven = workers.stream().anyMatch(WorkerState::threadSafe);
        if (away >= AWAY_MILLIS && !selfDriven)
            return new Doing(
                    Kind.AWAY, (load >= 0 && away >= elapsedMillis ? work(load) + ", " : "") + "outside Floe", away);
        if (workers.stream().anyMatch(WorkerState::isListening)) return active(moved ? "serving clients" : "listening");
        if (moved) return active("exchanging messages");
        if (selfDriven) return active(load >= 0 ? work(load) : "not in a wait");
        return active(elapsedMillis > 0 ? "polling, with no messages" : "communicating");
    }

    private static String work(double load) {
        return load >= COMPUTING_LOAD ? "computing" : "sleeping";
    }

    private static Doing active(String text) {
        return new Doing(Kind.ACTIVE, text, -1);
    }

    private static Doing other(String text) {
        return new Doing(Kind.OTHER, text, -1);
    }
}
