package dev.floe.probes.calls;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the logs of a job side by side, always the earliest record first, and matches their operations as MPI did. Only
 * what is pending stays in memory. A rank whose log is missing or ends early leaves its partners' operations unmatched.
 */
public final class Replay {
    /** A replay stops when so many operations wait for partners. */
    public static final int MAX_PENDING = 1_000_000;

    /** Is told what happens. A call's end may come before the match of what it has completed. */
    public interface Listener {
        default void started(Call call) {}

        default void ended(Call call) {}

        /** The receive may be a probe, and then the send is matched again later. */
        default void matched(Operation send, Operation receive) {}

        /** All members have come. */
        default void gathered(Collective collective) {}

        /** Puts the ranks' times on one clock, which decides whose record comes next. */
        default long timeOf(CallLog log, long nanos) {
            return nanos + log.clockOffset();
        }

        /** Whether an operation is to be matched. One whose partner has no log would stay pending for good. */
        default boolean follows(Operation operation) {
            return true;
        }

        /** Whether a call is not to end yet. It is asked again whenever an operation of that rank is matched. */
        default boolean holds(Call call, Progress progress) {
            return false;
        }

        /** When all ranks that have calls left are held, gives those of their calls that are to end all the same. */
        default List<Call> release(List<Call> held, Progress progress) {
            return held;
        }
    }

    /** The last time in a log, and whether its rank has called {@code MPI_Finalize}. */
    public record Ending(long time, boolean hasFinalized) {}

    private final Map<CallLog, Ending> endings = new ConcurrentHashMap<>();
    private final LoggedJob job;
    private final List<OperationOutcomes> outcomesByLog;

    /** Reads each log once. */
    public Replay(LoggedJob job) {
        this.job = job;
        outcomesByLog = job.logs().parallelStream().map(this::learn).toList();
    }

    private OperationOutcomes learn(CallLog log) {
        OperationOutcomes outcomes = new OperationOutcomes();
        RankReader reader = new RankReader(log, outcomes);
        long end = log.startedAt();
        for (Call call = reader.next(); call != null; call = reader.next()) end = Math.max(end, call.endedAt());
        endings.put(log, new Ending(end, reader.finalizeCall() != null));
        outcomes.stopLearning();
        return outcomes;
    }

    public Ending endingOf(CallLog log) {
        return Objects.requireNonNull(endings.get(log));
    }

    /** It can be run again. */
    public Progress run(Listener listener) {
        Progress progress = new Progress(listener);
        progress.run();
        return progress;
    }

    private static final class Cursor {
        final RankReader reader;

        @Nullable
        Call next;

        long time;
        boolean isHeld;
        boolean isReleased;

        Cursor(RankReader reader) {
            this.reader = reader;
        }

        boolean advance(Listener listener) {
            next = reader.next();
            isReleased = false;
            if (next != null)
                time = listener.timeOf(reader.log(), next.failedPolls() > 0 ? next.startedAt() : next.endedAt());
            return next != null;
        }
    }

    /** How far a run has come, and in the end what is left over. */
    public final class Progress {
        private final Listener listener;
        private final Matching matching;
        private final Map<Integer, Cursor> cursors = new LinkedHashMap<>();
        private final PriorityQueue<Cursor> ready =
                new PriorityQueue<>((one, other) -> Long.compare(one.time, other.time));
        private int heldCount;
        private boolean hasAnyEnded;
        private boolean hasStopped;

        private Progress(Listener listener) {
            this.listener = listener;
            matching = new Matching(listener, this::wake);
            for (int i = 0; i < outcomesByLog.size(); i++) {
                Cursor cursor = new Cursor(new RankReader(job.logs().get(i), outcomesByLog.get(i)));
                cursors.put(cursor.reader.log().rank(), cursor);
                if (cursor.advance(listener)) ready.add(cursor);
                else hasAnyEnded = true;
            }
        }

        private void run() {
            while (!ready.isEmpty() || heldCount > 0) {
                if (ready.isEmpty()) release();
                else step(ready.remove());
                hasStopped = matching.pending() > MAX_PENDING;
                if (hasStopped) return;
            }
            matching.settle(this::hasWholeLog);
        }

        private void step(Cursor cursor) {
            Call call = Objects.requireNonNull(cursor.next);
            if (!call.hasEnded()) {
                listener.started(call);
                for (Operation operation : call.started()) {
                    if (listener.follows(operation)) matching.post(operation);
                }
            } else if (!cursor.isReleased && listener.holds(call, this)) {
                cursor.isHeld = true;
                heldCount++;
                return;
            } else {
                listener.ended(call);
            }
            if (cursor.advance(listener)) ready.add(cursor);
            else hasAnyEnded = true;
        }

        private void wake(int rank) {
            Cursor cursor = heldCount == 0 ? null : cursors.get(rank);
            if (cursor == null || !cursor.isHeld) return;
            cursor.isHeld = false;
            heldCount--;
            ready.add(cursor);
        }

        private void release() {
            List<Call> held = cursors.values().stream()
                    .filter(cursor -> cursor.isHeld)
                    .map(cursor -> Objects.requireNonNull(cursor.next))
                    .toList();
            List<Call> released = listener.release(held, this);
            for (Call call : released.isEmpty() ? held : released) {
                Objects.requireNonNull(cursors.get(call.rank())).isReleased = true;
                wake(call.rank());
            }
        }

        public Matching matching() {
            return matching;
        }

        /** The ranks that have logs. */
        public List<RankReader> ranks() {
            return cursors.values().stream().map(cursor -> cursor.reader).toList();
        }

        /** Whether it has given up before the end, with too many operations pending. */
        public boolean hasStopped() {
            return hasStopped;
        }

        /** Whether nothing more will be read of a rank. */
        public boolean hasEnded(int rank) {
            Cursor cursor = cursors.get(rank);
            return cursor == null || cursor.next == null;
        }

        /** Whether that is so of any rank. */
        public boolean hasAnyEnded() {
            return hasAnyEnded || cursors.size() < job.size();
        }

        /** Whether a rank's log has all the calls that it made. */
        public boolean hasWholeLog(int rank) {
            Cursor cursor = cursors.get(rank);
            return cursor != null && cursor.reader.log().cut() == CallLogFormat.Cut.NONE;
        }

        /** A rank's {@code MPI_Finalize}, if that has been reached and the rank has started nothing that is still to be read. */
        public @Nullable Call finalizeOf(int rank) {
            Cursor cursor = cursors.get(rank);
            if (cursor == null || cursor.next != null || !hasWholeLog(rank)) return null;
            Call finalize = cursor.reader.finalizeCall();
            boolean isPastCallbacks = finalize != null
                    && (finalize.hasEnded() || cursor.reader.log().has(CallLogFormat.Ending.PAST_CALLBACKS));
            return isPastCallbacks ? finalize : null;
        }
    }
}
