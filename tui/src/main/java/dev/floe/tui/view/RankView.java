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
import dev.floe.tui.draw.TextPane;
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

    RankView(Navigation place) {
        super("Rank " + place.rank().orElseThrow(), pane -> everything(place, pane), () -> charts(place));
    }

    private static List<Chart> charts(Navigation place) {
        if (!place.drawsHistory() || place.processes().isEmpty()) return List.of();
        RankHistory history = place.history(place.processes().getFirst());
        Chart load = Chart.load(history.load(), history.times());
        Chart memory = Chart.of("Resident", history.resident(), history.times(), Formats::bytes, TextStyle.FROZEN);
        if (history.process().isUnwatched()) return List.of(load, memory);
        List<Chart> traffic = Chart.traffic(
                history.rates(), history.times(), place.watched().trend().isService());
        return List.of(load, traffic.getFirst(), memory, traffic.getLast());
    }

    @Override
    public List<String> hints() {
        return List.of("[] other ranks", "↑↓ scroll", "d debug");
    }

    static void summary(RankHistory history, TextPane pane) {
        ProcessState process = history.process();
        pane.fact("doing", doing(history));
        List<Stall> stalls = Stall.allOf(process);
        if (stalls.size() == 1 && history.doing().kind() == Doing.Kind.WAITING)
            pane.fact("waits for", stalls.getFirst().awaited());
        else stalls.forEach(stall -> pane.fact("waits", stall.describe()));
        String where = ", pid " + process.pid() + " on " + process.host();
        pane.fact(
                "state",
                Formats.phase(process)
                        .plus(where + ", started " + Formats.age((double) process.age(process.startedAt())) + " ago"));
        process.faults().forEach(fault -> pane.fact("fault", fault.headline()));
        resources(history, pane);
        pane.fact("program", process.program());
        pane.fact("library", process.library());
        if (process.isUnwatched()) return;
        Traffic traffic = process.traffic();
        pane.fact("sent", Formats.traffic(traffic.messagesSent(), traffic.bytesSent()));
        pane.fact("received", Formats.traffic(traffic.messagesReceived(), traffic.bytesReceived()));
        pane.fact("peers", peers(process));
        long open = history.peers().stream()
                .filter(peer -> peer.endpoint().isOpen())
                .count();
        if (open > 0) pane.fact("connections", open + " open");
        for (GroupState group : process.groups()) {
            if (group.sequence() == 0 || group.freed() || group.collective().isEmpty()) continue;
            String call = (group.active() ? "inside " : "after ") + group.call().describe();
            pane.fact(
                    "collective",
                    call + ", number " + group.sequence() + " of "
                            + (process.isNative() ? group.describe() : "ranks " + group.members()));
        }
        String label = "buffers";
        for (MemoryUse use : process.memory()) {
            if (use.peak() == 0) continue;
            pane.fact(
                    label,
                    Line.of(Text.bytes(use.bytes()))
                            .fitRight(9)
                            .plus("  " + use.name())
                            .plus(", at most " + Text.bytes(use.peak()), TextStyle.DIM));
            label = "";
        }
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

    private static void resources(RankHistory history, TextPane pane) {
        Resources resources = history.process().resources();
        if (resources.cpuMillis() >= 0) {
            String now = history.latestLoad() < 0 ? "" : Formats.percent(history.latestLoad()) + " now, ";
            String total = Formats.millis((double) resources.cpuMillis()) + " in all, ";
            pane.fact("CPU", now + total + Text.count(resources.threads(), "thread"));
            pane.fact("resident", Formats.bytes((double) resources.residentBytes()));
        }
        if (!resources.cpus().isEmpty()) {
            String cpus = (resources.cpus().matches("\\d+") ? "CPU " : "CPUs ") + resources.cpus();
            pane.fact("binding", resources.bound() ? cpus : "none; it may run on " + cpus);
        }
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

    private static void everything(Navigation place, TextPane pane) {
        if (place.processes().isEmpty()) {
            pane.add(Line.of("It has ended, and left no state file.", TextStyle.DIM));
            return;
        }
        RankHistory history = place.history(place.processes().getFirst());
        summary(history, pane);
        String label = "counters";
        for (CounterState counter : history.process().counters()) {
            Line value = Line.of(
                    Formats.count((double) counter.value()), counter.value() == 0 ? TextStyle.DIM : TextStyle.PLAIN);
            pane.fact(label, value.fitRight(9).plus("  " + counter.name()).plus("  " + counter.help(), TextStyle.DIM));
            label = "";
        }
    }
}
