package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Stall;
import dev.floe.probes.model.CounterState;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.MemoryUse;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Traffic;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One rank at a glance. */
final class RankView extends Page {
    private final Context context;

    RankView(Context context) {
        super(
                "Rank " + context.rank().orElseThrow(),
                width -> context.processes().isEmpty()
                        ? List.of(Line.of("It has ended, and left no state file.", TextStyle.DIM))
                        : everything(context.processes().getFirst(), width));
        this.context = context;
    }

    @Override
    public List<Line> draw(int width, int height) {
        List<Line> lines = new ArrayList<>();
        if (height >= 16 && context.isLive() && context.isInteractive()) {
            lines.addAll(Throughput.draw(
                    context.watched().trend().history(context.rank().orElseThrow()), width, height * 3 / 10));
        }
        lines.addAll(super.draw(width, height - lines.size()));
        return lines;
    }

    @Override
    public List<String> hints() {
        return List.of("[] other ranks", "↑↓ scroll", "d debug");
    }

    static List<Line> summary(ProcessState process, int width) {
        List<Line> lines = new ArrayList<>();
        String where = ", pid " + process.pid() + " on " + process.host();
        lines.add(Formats.fact(
                "state",
                Formats.phase(process)
                        .plus(where + ", started " + Formats.millis((double) process.age(process.startedAt()))
                                + " ago")));
        lines.addAll(Formats.fact("program", process.program(), width));
        if (process.isNative()) {
            lines.addAll(Formats.fact("library", process.library(), width));
            lines.addAll(Formats.fact("doing", process.activity(), width));
        }
        process.faults().forEach(fault -> lines.addAll(Formats.fact("fault", fault.headline(), width)));
        Stall.allOf(process).forEach(stall -> lines.addAll(Formats.fact("waits", stall.describe(), width)));
        Traffic traffic = process.traffic();
        lines.addAll(Formats.fact(
                "sent", Text.count(traffic.messagesSent(), "message") + ", " + Text.bytes(traffic.bytesSent()), width));
        lines.addAll(Formats.fact(
                "received",
                Text.count(traffic.messagesReceived(), "message") + ", " + Text.bytes(traffic.bytesReceived()),
                width));
        lines.addAll(Formats.fact("peers", peers(process), width));
        for (GroupState group : process.groups()) {
            if (group.sequence() == 0 || group.freed() || group.collective().isEmpty()) continue;
            String call = (group.active() ? "inside " : "after ") + group.call().describe();
            lines.addAll(Formats.fact(
                    "collective",
                    call + ", number " + group.sequence() + " of "
                            + (process.isNative() ? group.describe() : "ranks " + group.members()),
                    width));
        }
        String label = "memory";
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

    private static List<Line> everything(ProcessState process, int width) {
        List<Line> lines = summary(process, width);
        String label = "counters";
        for (CounterState counter : process.counters()) {
            Line value = Line.of(
                    Formats.count((double) counter.value()), counter.value() == 0 ? TextStyle.DIM : TextStyle.PLAIN);
            lines.add(Formats.fact(
                    label, value.fitRight(9).plus("  " + counter.name()).plus("  " + counter.help(), TextStyle.DIM)));
            label = "";
        }
        return lines;
    }
}
