package dev.floe.recordings.profile;

import dev.floe.engine.text.Text;
import dev.floe.probes.calls.Call;
import dev.floe.recordings.report.Cause;
import dev.floe.recordings.report.CauseTotals;
import dev.floe.recordings.report.Report;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;

/** The longest waits, the totals of each cause, and the ranks that came last to collectives. */
public final class WaitTotals {
    private static final Comparator<Report.SlowOperation> BY_LENGTH =
            Comparator.comparingLong(Report.SlowOperation::nanos);

    private static final class Straggler {
        long collectives;
        long nanos;
        long worstNanos;
        String worst = "";
        /** Tells one collective from the next. */
        long cameAt = -1;

        long longestThere;
    }

    private final int top;
    private final PriorityQueue<Report.SlowOperation> longest = new PriorityQueue<>(BY_LENGTH);
    final CauseTotals causes = new CauseTotals();
    private final Map<Integer, Straggler> stragglers = new TreeMap<>();

    public WaitTotals(int top) {
        this.top = top;
    }

    public void add(Call call, WaitFinder.Wait wait) {
        causes.add(wait.cause(), 1, wait.nanos());
        if (wait.cause() == Cause.LATE_MEMBER && !wait.isLikely()) addStraggler(wait);
        if (top == 0 || (longest.size() == top && longest.element().nanos() >= wait.nanos())) return;
        if (longest.size() == top) longest.remove();
        longest.add(new Report.SlowOperation(
                call.rank(),
                wait.from(),
                wait.nanos(),
                call.site().name(),
                wait.lateRank(),
                "thread " + call.thread(),
                call.site().location(),
                wait.cause().label(),
                wait.lateRank(),
                "rank " + call.rank() + (wait.isLikely() ? " probably" : "") + " waited " + Text.duration(wait.nanos())
                        + " in " + call.site() + " for rank " + wait.lateRank() + " to call " + wait.lateSite()));
    }

    private void addStraggler(WaitFinder.Wait wait) {
        Straggler late = stragglers.computeIfAbsent(wait.lateRank(), _ -> new Straggler());
        if (wait.cameAt() > late.cameAt) {
            late.collectives++;
            late.cameAt = wait.cameAt();
            late.longestThere = 0;
        }
        if (wait.cameAt() < late.cameAt || wait.nanos() <= late.longestThere) return;
        late.nanos += wait.nanos() - late.longestThere;
        late.longestThere = wait.nanos();
        if (wait.nanos() <= late.worstNanos) return;
        late.worstNanos = wait.nanos();
        late.worst = wait.lateSite().toString();
    }

    public List<Report.SlowOperation> longest() {
        return longest.stream().sorted(BY_LENGTH.reversed()).toList();
    }

    List<Report.Straggler> stragglers() {
        return stragglers.entrySet().stream()
                .map(entry -> new Report.Straggler(
                        entry.getKey(),
                        entry.getValue().collectives,
                        entry.getValue().nanos,
                        entry.getValue().worstNanos,
                        entry.getValue().worst))
                .sorted(Comparator.comparingLong(Report.Straggler::nanos).reversed())
                .toList();
    }
}
