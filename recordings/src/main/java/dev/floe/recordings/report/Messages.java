package dev.floe.recordings.report;

import dev.floe.engine.event.Events;
import dev.floe.probes.model.Traffic;
import dev.floe.recordings.event.Event;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One process's traffic: its counters, and what its events say of single messages. */
final class Messages {
    final Map<FlowKey, MessageTimes> sends = new HashMap<>();
    final Map<FlowKey, MessageTimes> arrivals = new HashMap<>();
    /** By {@link FlowKey#way}, as are the transfers. */
    final Map<String, Histogram> sizes = new HashMap<>();

    final Map<String, Histogram> transfers = new HashMap<>();
    boolean hasEveryMessage;
    int thinning;

    private final Map<Route, Totals> totals = new HashMap<>();
    private final Map<FlowKey, Histogram> sizesByFlow = new HashMap<>();
    private final Map<FlowKey, Histogram> sampledSizesByFlow = new HashMap<>();
    private final int mostTimes;
    private int times;

    private record Route(int worker, FlowKey flow) {}

    /** What one flow carried while it was recorded. */
    record Carried(int worker, FlowKey flow, Traffic traffic) {}

    /** Counters only rise, so the order of their samples does not matter. */
    private static final class Totals {
        private static final List<String> FIELDS =
                List.of("messagesSent", "bytesSent", "messagesReceived", "bytesReceived");

        private final long[] least = {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};
        private final long[] most = new long[least.length];

        void add(Event sample) {
            Arrays.setAll(least, i -> Math.min(least[i], sample.number(FIELDS.get(i))));
            Arrays.setAll(most, i -> Math.max(most[i], sample.number(FIELDS.get(i))));
        }

        Traffic rise() {
            return new Traffic(most[0] - least[0], most[1] - least[1], most[2] - least[2], most[3] - least[3]);
        }
    }

    Messages(int mostTimes) {
        this.mostTimes = mostTimes;
    }

    void addTotals(Event event) {
        totals.computeIfAbsent(new Route(event.integer("worker"), FlowKey.of(event)), _ -> new Totals())
                .add(event);
    }

    void addSend(Event event, boolean sample) {
        FlowKey flow = FlowKey.of(event);
        addSize(event, flow, sample);
        addTime(sends, flow, event);
    }

    void addArrival(Event event) {
        addTime(arrivals, FlowKey.of(event), event);
    }

    void addAccess(Event event) {
        if (event.number("initiator") != 0) addSize(event, FlowKey.of(event), false);
    }

    void addTransfer(Event event) {
        transfers
                .computeIfAbsent(event.text("service") + " rendezvous", _ -> new Histogram())
                .add(event.end() - event.start());
    }

    private void addSize(Event event, FlowKey flow, boolean sample) {
        hasEveryMessage |= !sample;
        FlowKey anyPeer = new FlowKey(0, 0, flow.service(), flow.protocol());
        (sample ? sampledSizesByFlow : sizesByFlow)
                .computeIfAbsent(anyPeer, _ -> new Histogram())
                .add(event.number("bytes"));
    }

    private void addTime(Map<FlowKey, MessageTimes> ends, FlowKey flow, Event event) {
        long sequence = event.number("sequence");
        if (!MessageTimes.isKept(sequence, thinning)) return;
        ends.computeIfAbsent(flow.atBothEnds(), _ -> new MessageTimes()).add(sequence, event.start());
        if (++times > mostTimes + Events.FIRST_SAMPLES * (sends.size() + arrivals.size()) && thinning < Integer.SIZE) {
            thinning++;
            times = allTimes().mapToInt(each -> each.thin(thinning)).sum();
        }
    }

    private Stream<MessageTimes> allTimes() {
        return Stream.concat(sends.values().stream(), arrivals.values().stream());
    }

    /** Called after the last event. Samples would count twice where a second recording asked for every message. */
    void finish() {
        allTimes().forEach(MessageTimes::sort);
        (hasEveryMessage ? sizesByFlow : sampledSizesByFlow)
                .forEach((flow, histogram) -> sizes.put(flow.way(), histogram));
    }

    List<Carried> carried() {
        return totals.entrySet().stream()
                .map(entry -> new Carried(
                        entry.getKey().worker,
                        entry.getKey().flow,
                        entry.getValue().rise()))
                .toList();
    }
}
