package dev.floe.recordings.profile;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallLog;
import dev.floe.probes.calls.CallLogFormat;
import dev.floe.probes.calls.Collective;
import dev.floe.probes.calls.Communicator;
import dev.floe.probes.calls.LoggedJob;
import dev.floe.probes.calls.Operation;
import dev.floe.probes.calls.RankReader;
import dev.floe.probes.calls.Replay;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Summary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The call logs of one MPI job, on one clock. */
public final class CallRecording {
    private static final int MAX_LISTED = 5;
    private static final int CALLS_PER_PROGRESS = 4096;

    final JobClock clock;
    private final LoggedJob job;
    private final Replay replay;
    private final Map<Integer, CallLog> logs = new HashMap<>();
    private final List<String> otherJobs;
    private final List<String> unreadable;
    private final List<String> endings = new ArrayList<>();
    /** The ranks whose logs end without {@code MPI_Finalize}, by where they end. */
    private final Map<String, List<Integer>> places = new TreeMap<>();

    /** Is given the calls of all ranks in the order of time. A run of polls comes whole, at its start. */
    public interface Visitor {
        default void started(Call call) {}

        void ended(Call call);

        default void gathered(Collective collective) {}
    }

    private CallRecording(List<LoggedJob> jobs, List<String> unreadable) {
        job = jobs.getLast();
        otherJobs = jobs.subList(0, jobs.size() - 1).stream().map(LoggedJob::id).toList();
        this.unreadable = unreadable;
        replay = new Replay(job);
        job.logs().forEach(log -> logs.put(log.rank(), log));
        clock = new JobClock(job.logs(), log -> replay.endingOf(log).time());
    }

    /** Takes the latest job among these files. It fails only if none can be read. */
    public static CallRecording read(List<Path> files, DoubleConsumer progress) {
        List<CallLog> logs = new ArrayList<>();
        List<String> unreadable = new ArrayList<>();
        for (Path file : files) {
            try {
                logs.add(CallLog.open(file));
            } catch (FloeException e) {
                unreadable.add(String.valueOf(e.getMessage()).replaceFirst("\\.?$", "."));
            }
        }
        if (logs.isEmpty()) {
            throw new FloeException(
                    unreadable.getFirst() + (unreadable.size() == 1 ? "" : " No other file can be read either."));
        }
        CallRecording recording = new CallRecording(LoggedJob.of(logs), unreadable);
        if (!recording.clock.isShared()) recording.replay(recording::learnClocks, progress);
        recording.clock.align();
        for (CallLog log : recording.logs()) {
            if (log.cut() == CallLogFormat.Cut.DAMAGED)
                unreadable.add(log.file() + " is damaged, and was read only in part.");
        }
        return recording;
    }

    private void learnClocks(Call call) {
        for (Operation operation : call.awaited()) {
            Operation partner = operation.partner();
            Collective collective = operation.collective();
            if (partner != null && operation.isCertain() && needsPartner(operation)) {
                learn(partner, call);
            } else if (collective != null && collective.isComplete() && CollectiveDependencies.all(operation)) {
                // Tying all members to the first keeps this linear in their number.
                Operation first = Objects.requireNonNull(collective.member(0));
                for (Operation other : first == operation ? collective.members() : List.of(first)) learn(other, call);
            } else if (collective != null) {
                for (int index : CollectiveDependencies.some(operation, collective)) {
                    Operation other = collective.member(index);
                    if (other != null) learn(other, call);
                }
            }
        }
    }

    private void learn(Operation cause, Call ended) {
        clock.learn(cause.rank(), cause.call().startedAt(), ended.rank(), ended.endedAt());
    }

    /** Whether MPI's rules keep a send, a receive or a probe from ending before its partner has begun. */
    static boolean needsPartner(Operation operation) {
        return operation.kind() != Operation.Kind.SEND || operation.mode() == Operation.Mode.SYNCHRONOUS;
    }

    /** Gives the calls in which logs end. */
    public List<Call> replay(Visitor visitor, DoubleConsumer progress) {
        Replay.Progress done = replay.run(new Follower(visitor, progress));
        endings.clear();
        places.clear();
        if (done.hasStopped()) {
            endings.add("More than " + Replay.MAX_PENDING
                    + " operations were waiting for their partners at once, so the later calls were not read.");
            return List.of();
        }
        for (RankReader reader : done.ranks()) {
            if (reader.finalizeCall() != null || reader.log().cut() != CallLogFormat.Cut.NONE) continue;
            Call last = reader.lastCall();
            String place = !reader.openCalls().isEmpty()
                    ? "inside " + reader.openCalls().getLast().site()
                    : "after " + (last == null ? "MPI_Init" : last.site());
            places.computeIfAbsent(place, _ -> new ArrayList<>())
                    .add(reader.log().rank());
        }
        if (!places.isEmpty()) {
            endings.add("Some logs end without MPI_Finalize: " + String.join("; ", lastPlaces())
                    + ". The time after that is not counted.");
        }
        return done.ranks().stream()
                .flatMap(reader -> reader.openCalls().stream())
                .toList();
    }

    // The rank that failed is usually alone in its place.
    private List<String> lastPlaces() {
        List<String> parts = places.entrySet().stream()
                .sorted(Map.Entry.comparingByValue((one, other) -> one.size() - other.size()))
                .limit(MAX_LISTED)
                .map(place -> Phrases.ranks(place.getValue()) + " " + place.getKey())
                .collect(Collectors.toCollection(ArrayList::new));
        if (places.size() > MAX_LISTED) parts.add("and others");
        return parts;
    }

    /** After a replay, where the job was if it did not finish. */
    Optional<Summary.Finding> unfinished() {
        if (places.isEmpty()) return Optional.empty();
        List<String> details = new ArrayList<>(lastPlaces());
        details.add("'floe why' explains a hang.");
        String ranks =
                Phrases.ranks(places.values().stream().flatMap(List::stream).toList());
        return Optional.of(new Summary.Finding(
                "unfinished",
                ranks + " did not finish, as when a job hangs, crashes, is killed or still runs",
                details));
    }

    private final class Follower implements Replay.Listener {
        private final Visitor visitor;
        private final DoubleConsumer progress;
        private final Map<Communicator, Long> groupsLostAt = new WeakHashMap<>();
        private final long nanos = nanos();
        private final boolean isWhole = IntStream.range(0, job.size()).allMatch(rank -> lostAt(rank) == Long.MAX_VALUE);
        private long calls;

        Follower(Visitor visitor, DoubleConsumer progress) {
            this.visitor = visitor;
            this.progress = progress;
        }

        @Override
        public long timeOf(CallLog log, long own) {
            return clock.time(log.rank(), own);
        }

        @Override
        public boolean follows(Operation operation) {
            return isWhole || start(operation.call()) <= partnersLostAt(operation);
        }

        private long partnersLostAt(Operation operation) {
            Communicator group = operation.group();
            if (group == null || operation.kind() != Operation.Kind.COLLECTIVE)
                return operation.peer() < 0 ? Long.MAX_VALUE : lostAt(operation.peer());
            return groupsLostAt.computeIfAbsent(
                    group,
                    _ -> IntStream.range(0, group.size())
                            .mapToLong(index -> lostAt(group.member(index)))
                            .min()
                            .orElseThrow());
        }

        // By another host's clock, a message may seem to arrive before it was sent.
        @Override
        public boolean holds(Call call, Replay.Progress replayed) {
            if (clock.isShared() || call.outcome() != CallLogFormat.Outcome.SUCCESS) return false;
            for (Operation operation : call.awaited()) {
                boolean needs = operation.kind() == Operation.Kind.COLLECTIVE
                        ? CollectiveDependencies.all(operation)
                        : needsPartner(operation);
                if (needs
                        && operation.isUnmatched()
                        && operation.isCertain()
                        && !operation.isDoubtful()
                        && (isWhole || end(call) <= partnersLostAt(operation))) return true;
            }
            return false;
        }

        @Override
        public void started(Call call) {
            if (calls++ % CALLS_PER_PROGRESS == 0) progress.accept(Phrases.share(start(call), nanos));
            visitor.started(call);
        }

        @Override
        public void ended(Call call) {
            visitor.ended(call);
        }

        @Override
        public void gathered(Collective collective) {
            visitor.gathered(collective);
        }
    }

    /** From when a rank may have made calls that no log has. */
    long lostAt(int rank) {
        CallLog log = logs.get(rank);
        if (log == null) return Long.MIN_VALUE;
        return ending(log).equals("finalized") ? Long.MAX_VALUE : end(log);
    }

    String ending(CallLog log) {
        if (log.cut() != CallLogFormat.Cut.NONE) return "cut";
        return replay.endingOf(log).hasFinalized() ? "finalized" : "unfinished";
    }

    /** Like all times here, in nanoseconds since the first rank left {@code MPI_Init}. */
    public long start(Call call) {
        return clock.time(call.rank(), call.startedAt());
    }

    public long end(Call call) {
        return Math.max(start(call), clock.time(call.rank(), call.endedAt()));
    }

    long start(CallLog log) {
        return clock.time(log.rank(), log.startedAt());
    }

    long end(CallLog log) {
        return clock.time(log.rank(), replay.endingOf(log).time());
    }

    public long nanos() {
        return job.logs().stream().mapToLong(this::end).max().orElseThrow();
    }

    LoggedJob job() {
        return job;
    }

    public List<CallLog> logs() {
        return job.logs();
    }

    public List<String> unreadable() {
        return unreadable;
    }

    /** What the logs lack, and how their clocks were aligned. It is complete after a replay. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (!otherJobs.isEmpty()) {
            notes.add("This is the latest job, " + job.id() + ". The logs of "
                    + Text.count(otherJobs.size(), "earlier job") + " were left out. To see one, name its files, as in "
                    + otherJobs.getLast() + ".*" + CallLogFormat.SUFFIX + ".");
        }
        List<String> gaps = job.gaps();
        notes.addAll(gaps);
        if (!gaps.isEmpty())
            notes.add(
                    "Each rank is counted only as far as its log goes, and no wait is blamed on a call that is not logged.");
        notes.addAll(endings);
        notes.addAll(clock.notes(job.logs()));
        return notes;
    }
}
