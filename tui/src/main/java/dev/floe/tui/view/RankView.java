package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Stall;
import dev.floe.probes.model.CounterState;
import dev.floe.probes.model.Doing;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.MemoryUse;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RankHistory;
import dev.floe.probes.model.Resources;
import dev.floe.probes.model.Traffic;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One rank at a glance. */
final class RankView extends Page {
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneId.systemDefault());

    RankView(Context context) {
        super(
                "Rank " + context.rank().orElseThrow(),
                width -> context.processes().isEmpty()
                        ? List.of(Line.of("It has ended, and left no state file.", TextStyle.DIM))
                        : everything(context.history(context.processes().getFirst()), width),
                () -> charts(context));
    }

    private static List<Chart> charts(Context context) {
        if (!context.drawsHistory() || context.processes().isEmpty()) return List.of();
        RankHistory history = context.history(context.processes().getFirst());
        Chart load = Chart.load(history.load(), history.times());
        Chart memory = Chart.of("Resident", history.resident(), history.times(), Formats::bytes, TextStyle.FROZEN);
        if (history.process().isUnwatched()) return List.of(load, memory);
        List<Chart> traffic = Chart.traffic(
                history.rates(), history.times(), context.watched().trend().isService());
        return List.of(load, traffic.getFirst(), memory, traffic.getLast());
    }

    @Override
    public List<String> hints() {
        return List.of("[] other ranks", "↑↓ scroll", "d debug");
    }

    static List<Line> summary(RankHistory history, int width) {
        ProcessState process = history.process();
        List<Line> lines = Formats.fact("doing", doing(history), width);
        List<Stall> stalls = Stall.allOf(process);
        if (stalls.size() == 1 && history.doing().kind() == Doing.Kind.WAITING)
            lines.addAll(Formats.fact("waits for", stalls.getFirst().awaited(), width));
        else stalls.forEach(stall -> lines.addAll(Formats.fact("waits", stall.describe(), width)));
        String where = ", pid " + process.pid() + " on " + process.host();
        lines.add(Formats.fact(
                "state",
                Formats.phase(process)
                        .plus(where + ", started " + Formats.age((double) process.age(process.startedAt())) + " ago")));
        process.faults().forEach(fault -> lines.addAll(Formats.fact("fault", fault.headline(), width)));
        lines.addAll(resources(history, width));
        lines.addAll(Formats.fact("program", process.program(), width));
        lines.addAll(Formats.fact("library", process.library(), width));
        if (process.isUnwatched()) return lines;
        Traffic traffic = process.traffic();
        lines.addAll(Formats.fact("sent", Formats.traffic(traffic.messagesSent(), traffic.bytesSent()), width));
        lines.addAll(
                Formats.fact("received", Formats.traffic(traffic.messagesReceived(), traffic.bytesReceived()), width));
        lines.addAll(Formats.fact("peers", peers(process), width));
        long open = history.peers().stream()
                .filter(peer -> peer.endpoint().isOpen())
                .count();
        if (open > 0) lines.addAll(Formats.fact("connections", open + " open", width));
        for (GroupState group : process.groups()) {
            if (group.sequence() == 0 || group.freed() || group.collective().isEmpty()) continue;
            String call = (group.active() ? "inside " : "after ") + group.call().describe();
            lines.addAll(Formats.fact(
                    "collective",
                    call + ", number " + group.sequence() + " of "
                            + (process.isNative() ? group.describe() : "ranks " + group.members()),
                    width));
        }
        String label = "buffers";
        for (MemoryUse use : process.memory()) {
            if (use.peak() == 0) continue;
            lines.add(Formats.fact(
                    label,
                    Line.of(Text.bytes(use.bytes()))
                            .fitRight(9)
                            .plus("  " + use.name())
                            .plus(", at most " + Text.bytes(use.peak()), TextStyle.DIM)));
            label = "";
        }
        return lines;
    }

    static String doing(RankHistory history) {
        Doing doing = history.doing();
        if (doing.millis() < 0) return doing.text();
        String age = Formats.age((double) doing.millis());
        if (doing.longer()) return doing.text() + ", for at least " + age;
        if (doing.millis() < 1000 || history.process().phase() == Phase.DEAD) return doing.text() + ", for " + age;
        Instant since = Instant.ofEpochMilli(history.process().reading().readAt() - doing.millis());
        return doing.text() + ", for " + age + " (since " + CLOCK.format(since) + ")";
    }

    private static List<Line> resources(RankHistory history, int width) {
        Resources resources = history.process().resources();
        List<Line> lines = new ArrayList<>();
        if (resources.cpuMillis() >= 0) {
            String now = history.latestLoad() < 0 ? "" : Formats.percent(history.latestLoad()) + " now, ";
            String total = Formats.millis((double) resources.cpuMillis()) + " in all, ";
            lines.addAll(Formats.fact("CPU", now + total + Text.count(resources.threads(), "thread"), width));
            lines.addAll(Formats.fact("resident", Formats.bytes((double) resources.residentBytes()), width));
        }
        if (!resources.cpus().isEmpty()) {
            String cpus = (resources.cpus().matches("\\d+") ? "CPU " : "CPUs ") + resources.cpus();
            lines.addAll(Formats.fact("binding", resources.bound() ? cpus : "none; it may run on " + cpus, width));
        }
        return lines;
    }

    private static String peers(ProcessState process) {
        Map<String, List<Integer>> byTransport = new TreeMap<>();
        process.endpointsByRank()
                .forEach((peer, endpoint) -> byTransport
                        .computeIfAbsent(endpoint.transport(), _ -> new ArrayList<>())
                        .add(peer));
        return byTransport.entrySet().stream()
                .map(each -> Text.ranges(each.getValue()) + (each.getKey().isEmpty() ? "" : " by " + each.getKey()))
                .collect(Collectors.joining("; "));
    }

    private static List<Line> everything(RankHistory history, int width) {
        List<Line> lines = summary(history, width);
        String label = "counters";
        for (CounterState counter : history.process().counters()) {
            Line value = Line.of(
                    Formats.count((double) counter.value()), counter.value() == 0 ? TextStyle.DIM : TextStyle.PLAIN);
            lines.add(Formats.fact(
                    label, value.fitRight(9).plus("  " + counter.name()).plus("  " + counter.help(), TextStyle.DIM)));
            label = "";
        }
        return lines;
    }
}
