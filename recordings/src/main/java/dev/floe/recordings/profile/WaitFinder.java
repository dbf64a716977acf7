package dev.floe.recordings.profile;

import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallLog;
import dev.floe.probes.calls.CallLogFormat;
import dev.floe.probes.calls.CallSite;
import dev.floe.probes.calls.Collective;
import dev.floe.probes.calls.Operation;
import dev.floe.recordings.profile.History.Delay;
import dev.floe.recordings.profile.History.Gap;
import dev.floe.recordings.report.Cause;
import dev.floe.recordings.report.Phrases;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Divides the time of each call into waits for other ranks and the rest, and follows each wait to where it began. */
public final class WaitFinder implements CallRecording.Visitor {
    private static final int MAX_POLL_RUNS = 64;
    private static final int MAX_ORIGINS = 4;
    /** Polls that take less than this part of their span leave room for work. */
    private static final int SPARSE = 50;

    /**
     * A call, or a run of polls, once it is judged.
     *
     * @param nanos its time in MPI, which for polls may be less than its span
     */
    public record Judged(Call call, long from, long to, long nanos, List<Wait> waits, long unknownNanos) {}

    /** A span before {@code lateRank} called {@code lateSite}, of which {@code nanos} were spent in MPI. */
    public record Wait(
            Cause cause,
            boolean isLikely,
            int lateRank,
            CallSite lateSite,
            long cameAt,
            long from,
            long to,
            long nanos,
            List<Delay> origins) {}

    private static final class RankState {
        final History history = new History();
        final Map<Integer, List<Call>> pollsByThread = new HashMap<>();
        /** Another thread may have worked while one waited, so nothing is concluded from such a rank's past. */
        final boolean hasThreads;

        long lastEnd;

        @Nullable
        CallSite lastSite;

        int depth;

        RankState(boolean hasThreads, long start) {
            this.hasThreads = hasThreads;
            lastEnd = start;
        }
    }

    final Links links = new Links();
    private final CallRecording recording;
    private final Consumer<Judged> sink;
    private final Map<Integer, RankState> ranks = new HashMap<>();
    private final WaitAttribution judge;

    public WaitFinder(CallRecording recording, Consumer<Judged> sink) {
        this.recording = recording;
        this.sink = sink;
        for (CallLog log : recording.logs())
            ranks.put(log.rank(), new RankState(log.threads() > 1, recording.start(log)));
        judge = new WaitAttribution(recording, rank -> rank(rank).history);
    }

    private RankState rank(int rank) {
        return Objects.requireNonNull(ranks.get(rank));
    }

    @Override
    public void started(Call call) {
        RankState rank = rank(call.rank());
        if (rank.depth++ == 0 && !rank.hasThreads)
            rank.history.add(new Gap(rank.lastEnd, recording.start(call), rank.lastSite, call.site(), false));
        judge.started(call);
    }

    @Override
    public void gathered(Collective collective) {
        judge.gathered(collective);
    }

    @Override
    public void ended(Call call) {
        RankState rank = rank(call.rank());
        long start = recording.start(call);
        long end = recording.end(call);
        rank.depth--;
        rank.lastEnd = Math.max(rank.lastEnd, end);
        rank.lastSite = call.site();
        List<Call> polls = rank.pollsByThread.computeIfAbsent(call.thread(), _ -> new ArrayList<>());
        if (call.failedPolls() > 0) {
            if (!rank.hasThreads && call.nanosInside() < (end - start) / SPARSE)
                rank.history.add(new Gap(start, end, call.site(), call.site(), true));
            if (polls.size() == MAX_POLL_RUNS) dropPolls(polls);
            polls.add(call);
            return;
        }
        List<Judged> pieces = new ArrayList<>(1);
        boolean isPoll = call.site().is(CallLogFormat.Trait.POLLS);
        // A loop's other polls were for something else.
        for (Judged run : pieces(polls, isPoll ? start : 0)) {
            if (isPoll && SiteTally.Place.of(run.call.site()).equals(SiteTally.Place.of(call.site()))) pieces.add(run);
            else drop(run);
        }
        pieces.add(new Judged(call, start, end, end - start, List.of(), 0));
        settle(pieces, judge.of(call, pieces.getFirst().from), rank);
        noteContacts(call, rank);
    }

    /** Gives the polls that are still to be judged, at the end of the logs. */
    public void finish() {
        ranks.values().forEach(rank -> rank.pollsByThread.values().forEach(this::dropPolls));
    }

    private void dropPolls(List<Call> polls) {
        pieces(polls, 0).forEach(this::drop);
    }

    // None of these polls succeeded, so it is not known whom they were for.
    private void drop(Judged run) {
        sink.accept(new Judged(run.call, run.from, run.to, run.nanos, List.of(), run.nanos));
    }

    /** A loop that is mostly inside its polls does nothing else, and counts whole. */
    private List<Judged> pieces(List<Call> polls, long until) {
        if (polls.isEmpty()) return List.of();
        List<Judged> pieces = new ArrayList<>(polls.size());
        long end = until;
        long inside = 0;
        for (Call run : polls) {
            end = Math.max(end, recording.end(run));
            inside += run.nanosInside();
        }
        long span = end - recording.start(polls.getFirst());
        double scale = 2 * inside >= span ? Phrases.share(span, inside) : 1;
        for (Call run : polls) {
            long to = polls.size() == 1 ? end : recording.end(run);
            pieces.add(new Judged(
                    run, recording.start(run), to, (long) (scale * (double) run.nanosInside()), List.of(), 0));
        }
        polls.clear();
        return pieces;
    }

    private void settle(List<Judged> pieces, WaitAttribution.Verdict verdict, RankState rank) {
        int waiter = pieces.getFirst().call.rank();
        List<List<Delay>> origins = new ArrayList<>(verdict.waits().size());
        for (WaitAttribution.Late late : verdict.waits()) {
            List<Delay> delays = origins(waiter, late);
            origins.add(delays);
            long nanos = 0;
            for (Judged piece : pieces) nanos += within(piece, late.from(), late.to());
            if (!rank.hasThreads) rank.history.addWait(late.from(), late.to(), scaled(delays, nanos));
        }
        for (Judged piece : pieces) {
            List<Wait> waits = new ArrayList<>(origins.size());
            for (int i = 0; i < origins.size(); i++) {
                WaitAttribution.Late late = verdict.waits().get(i);
                long nanos = within(piece, late.from(), late.to());
                if (nanos == 0) continue;
                waits.add(new Wait(
                        late.cause(),
                        late.isLikely(),
                        late.rank(),
                        late.site(),
                        late.cameAt(),
                        Math.max(piece.from, late.from()),
                        Math.min(piece.to, late.to()),
                        nanos,
                        scaled(origins.get(i), nanos)));
            }
            long unknown = within(piece, verdict.unknownFrom(), verdict.unknownTo());
            sink.accept(new Judged(piece.call, piece.from, piece.to, piece.nanos, waits, unknown));
        }
    }

    private static long within(Judged piece, long from, long to) {
        long overlap = History.overlap(piece.from, piece.to, from, to);
        return piece.nanos == piece.to - piece.from
                ? overlap
                : (long) (Phrases.share(overlap, piece.to - piece.from) * (double) piece.nanos);
    }

    /**
     * Since the two ranks last heard from each other, the late one may itself have waited more than this one. That much
     * of the delay began elsewhere, and the rest is its own.
     */
    private List<Delay> origins(int waiter, WaitAttribution.Late late) {
        long nanos = late.to() - late.from();
        History mine = rank(waiter).history;
        History theirs = rank(late.rank()).history;
        long came = late.cameAt();
        long since = Math.max(
                mine.syncedAt,
                Math.max(
                        links.lastHeard(late.rank(), waiter, late.from()), links.lastHeard(waiter, late.rank(), came)));
        List<Delay> origins = new ArrayList<>(1);
        if (late.cause() != Cause.NO_PROGRESS && !rank(waiter).hasThreads) {
            List<Delay> passedOn = theirs.delays(since, came);
            passedOn.removeIf(delay -> delay.rank() == waiter);
            long excess = passedOn.isEmpty() ? 0 : sum(passedOn) - sum(mine.delays(since, late.from()));
            if (excess > 0) origins.addAll(scaled(largest(passedOn), Math.min(nanos, excess)));
        }
        long own = nanos - sum(origins);
        Gap gap = theirs.longestGap(Math.min(since, late.from()), came);
        if (own > 0)
            origins.add(new Delay(late.rank(), own, gap != null && 2 * (gap.to() - gap.from()) >= own ? gap : null));
        return origins;
    }

    private static List<Delay> largest(List<Delay> delays) {
        if (delays.size() == 1) return delays;
        Map<Integer, Delay> byRank = new HashMap<>();
        for (Delay delay : delays) {
            byRank.merge(
                    delay.rank(),
                    delay,
                    (one, other) -> new Delay(
                            one.rank(),
                            one.nanos() + other.nanos(),
                            (one.nanos() > other.nanos() ? one : other).gap()));
        }
        List<Delay> sorted = new ArrayList<>(byRank.values());
        sorted.sort(Comparator.comparingLong(Delay::nanos).reversed());
        return sorted.subList(0, Math.min(MAX_ORIGINS, sorted.size()));
    }

    private static long sum(List<Delay> delays) {
        long sum = 0;
        for (Delay delay : delays) sum += delay.nanos();
        return sum;
    }

    private static List<Delay> scaled(List<Delay> delays, long total) {
        long sum = sum(delays);
        if (sum == total) return delays;
        List<Delay> scaled = new ArrayList<>(delays.size());
        for (Delay delay : delays)
            scaled.add(
                    new Delay(delay.rank(), (long) (Phrases.share(delay.nanos(), sum) * (double) total), delay.gap()));
        return scaled;
    }

    private void noteContacts(Call call, RankState rank) {
        for (Operation operation : call.awaited()) {
            Operation partner = operation.partner();
            Collective collective = operation.collective();
            Call last = collective != null && CollectiveDependencies.all(operation) ? judge.lastOf(collective) : null;
            if (last != null) rank.history.syncedAt = Math.max(rank.history.syncedAt, recording.start(last));
            else if (partner != null && operation.kind() == Operation.Kind.RECEIVE)
                links.of(partner.rank(), call.rank()).received(recording.start(partner.call()), recording.end(call));
        }
    }
}
