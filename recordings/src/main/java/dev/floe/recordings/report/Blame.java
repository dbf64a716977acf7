package dev.floe.recordings.report;

import dev.floe.engine.text.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the likely cause of a wait, from the step that it waited in and from what both sides' JVMs did meanwhile. */
final class Blame {
    // A pause that covers less than half of a wait is not its cause, but from a tenth on it is worth a word.
    private static final int WORTH_MENTIONING = 10;
    private static final int MAX_CHAIN = 8;

    private final MergedJob job;
    private final int rank;
    private final Waiting wait;
    private final int peer;
    private final long start;
    private final long end;

    private record Verdict(Cause cause, int rank, String words) {}

    private Blame(MergedJob job, int rank, Waiting wait) {
        this.job = job;
        this.rank = rank;
        this.wait = wait;
        peer = job.awaited(rank, wait);
        start = job.time(rank, wait.start());
        end = job.time(rank, wait.end());
    }

    /** A wait with its cause. {@code whom} is the peer that it was for, in words. */
    record Explained(Waiting waiting, Cause cause, Report.SlowOperation operation, String whom) {
        boolean isIdle() {
            return cause == Cause.AWAITING_CLIENT;
        }
    }

    static Explained explain(MergedJob job, int rank, Waiting wait) {
        Blame blame = new Blame(job, rank, wait);
        Verdict verdict = blame.judge();
        String whom = blame.peerName();
        Report.SlowOperation operation = new Report.SlowOperation(
                rank,
                blame.start,
                wait.nanos(),
                wait.collective().isEmpty() ? wait.operation() : wait.collective(),
                blame.peer,
                wait.thread(),
                wait.site(),
                verdict.cause().label(),
                verdict.rank(),
                job.nameOf(rank) + " waited " + Text.duration(wait.nanos()) + " for " + whom + verdict.words());
        return new Explained(wait, verdict.cause(), operation, whom);
    }

    private String peerName() {
        if (peer >= 0) return job.nameOf(peer);
        // A snapshot also has waits for a whole collective, and for no request at all.
        if (wait.peer() < 0) return wait.operation().contains("from any") ? "any source" : "others";
        return job.log(rank).connections.of(wait).map(Connections.End::name).orElse("endpoint " + wait.peer());
    }

    private Verdict judge() {
        if (job.log(rank).connections.awaitsClient(wait) && !peerFailed())
            return new Verdict(Cause.AWAITING_CLIENT, -1, " to send");
        if (wait.isUnfinished())
            return new Verdict(Cause.UNFINISHED, peer, ", and was still waiting when it was last seen");
        if (peerFailed()) return new Verdict(Cause.PEER_FAILED, peer, ", which had failed");
        Pauses.Overlap own = paused(rank);
        Pauses.Overlap peers = paused(peer);
        boolean ownIsLonger = own.nanos() > peers.nanos() || peer == rank;
        Pauses.Overlap pause = ownIsLonger ? own : peers;
        if (isMost(pause.nanos())) {
            return ownIsLonger
                    ? new Verdict(own.cause(), rank, ", but was itself " + words(own))
                    : new Verdict(peers.cause(), peer, ", which was " + words(peers));
        }
        Verdict verdict = throughOthers().orElseGet(this::byStep);
        if (pause.nanos() * WORTH_MENTIONING < wait.nanos()) return verdict;
        return new Verdict(
                verdict.cause(),
                verdict.rank(),
                verdict.words() + "; " + job.nameOf(ownIsLonger ? rank : peer) + " was " + words(pause));
    }

    private boolean peerFailed() {
        Long noticed = job.log(rank).failedPeers.get(wait.peer());
        return noticed != null && noticed >= wait.start() && noticed <= wait.end();
    }

    private Verdict byStep() {
        return switch (wait.step()) {
            case "held-back" ->
                new Verdict(Cause.BACK_PRESSURE, peer, ", which had too many of its messages unreceived to take more");
            case "link-full" -> new Verdict(Cause.BACK_PRESSURE, peer, ", to which the link was full");
            case "transferring" -> new Verdict(Cause.TRANSFER, -1, ", while " + Text.bytes(wait.bytes()) + " moved");
            case "awaiting-reply" -> new Verdict(Cause.LATE_RECEIVER, peer, ", which answered late");
            default ->
                wait.outbound()
                        ? new Verdict(Cause.LATE_RECEIVER, peer, ", which received late")
                        : new Verdict(Cause.LATE_SENDER, peer, ", which sent late");
        };
    }

    /** Follows peers that spent the time waiting themselves, to the rank that did not. */
    private Optional<Verdict> throughOthers() {
        Verdict direct = byStep();
        if (direct.cause() == Cause.TRANSFER) return Optional.empty();
        Set<Integer> chain = new HashSet<>(List.of(rank));
        StringBuilder words = new StringBuilder();
        int last = peer;
        while (chain.add(last) && chain.size() <= MAX_CHAIN) {
            int next = awaitedBy(last);
            if (next < 0 || chain.contains(next)) break;
            last = next;
            words.append(", which was waiting for ").append(job.nameOf(last));
            Pauses.Overlap pause = paused(last);
            if (isMost(pause.nanos()))
                return Optional.of(new Verdict(pause.cause(), last, words + ", which was " + words(pause)));
        }
        return words.isEmpty() ? Optional.empty() : Optional.of(new Verdict(direct.cause(), last, words.toString()));
    }

    private int awaitedBy(int waiter) {
        RankLog log = job.ranks().get(waiter);
        // The thread that should have answered need not be the one that waited.
        if (log == null || log.waits.hasSeveralThreads()) return -1;
        long from = job.ownTime(waiter, start);
        long to = job.ownTime(waiter, end);
        return log.waits
                .justBefore(to)
                .filter(other -> isMost(Math.min(to, other.end()) - Math.max(from, other.start())))
                .filter(other -> !log.connections.awaitsClient(other))
                .mapToInt(other -> job.awaited(waiter, other))
                .findFirst()
                .orElse(-1);
    }

    private boolean isMost(long nanos) {
        return nanos > 0 && 2 * nanos >= wait.nanos();
    }

    private Pauses.Overlap paused(int who) {
        RankLog log = job.ranks().get(who);
        return log == null
                ? new Pauses.Overlap(Cause.SAFEPOINT, 0)
                : log.pauses.within(job.ownTime(who, start), job.ownTime(who, end));
    }

    private static String words(Pauses.Overlap pause) {
        String state = switch (pause.cause()) {
            case GC_PAUSE -> "in a GC pause";
            case FREEZE -> "frozen at a fault";
            default -> "at a safepoint";
        };
        return state + " for " + Text.duration(pause.nanos()) + " of it";
    }
}
