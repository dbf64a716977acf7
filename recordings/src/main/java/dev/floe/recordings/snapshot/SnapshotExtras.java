package dev.floe.recordings.snapshot;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.EventSchema;
import dev.floe.engine.schema.HostSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.control.LibraryVariables;
import dev.floe.probes.host.Host;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import dev.floe.recordings.event.Event;
import dev.floe.recordings.event.Repository;
import dev.floe.recordings.event.SavedEvent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;

/** Adds what a snapshot holds beyond state and stacks: recent events, facts of the host, and a watched rank's variables. */
public final class SnapshotExtras {

    private static final int EVENTS_PER_TYPE = 500;
    // The newest chunk may have only just begun.
    private static final int CHUNKS = 2;
    // The state has these in full, or they hold the user's paths.
    private static final Set<String> LEFT_OUT =
            Set.of("Identity", "Traffic", "ConnectionStatistics", "Counter", "ActiveRecording");

    private SnapshotExtras() {}

    /** Takes readings of this host. */
    public static Capture addTo(Capture capture) {
        List<RowImage> host = List.of(hostFacts());
        List<Reading> readings = new ArrayList<>();
        for (Reading reading : LibraryVariables.addTo(capture, "").readings()) {
            // A state file in a shared folder may be another host's.
            if (reading.phase() == Phase.UNKNOWN) {
                readings.add(reading);
            } else {
                List<RowImage> events = recentEvents(new ProcessState(reading));
                readings.add(reading.withTable(HostSchema.TABLE, host).withTable(EventSchema.TABLE, events));
            }
        }
        return new Capture(readings, capture.gaps());
    }

    private static RowImage hostFacts() {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("kernel", System.getProperty("os.name") + " " + System.getProperty("os.version"));
        facts.put("architecture", System.getProperty("os.arch"));
        facts.put("cpuModel", Host.cpuModel());
        facts.put("onlineCpus", Host.onlineCpus());
        Host.cpuQuota().ifPresent(cpus -> facts.put("cpuQuota", Double.toString(cpus)));
        facts.put("numaNodes", Host.numaNodes());
        facts.put("memoryBytes", Host.memoryBytes());
        facts.put("clockSource", Host.clockSource());
        facts.put("rdmaDevices", String.join(",", Host.rdmaDevices()));
        return new RowImage(facts);
    }

    /** The newest of each type, so that a flood of messages pushes out no rare event. */
    private static List<RowImage> recentEvents(ProcessState process) {
        Comparator<Event> byTime = Comparator.comparingLong(Event::start);
        Map<String, PriorityQueue<Event>> byType = new HashMap<>();
        Consumer<Event> keep = event -> {
            PriorityQueue<Event> newest = byType.computeIfAbsent(event.type(), _ -> new PriorityQueue<>(byTime));
            newest.add(event);
            if (newest.size() > EVENTS_PER_TYPE) newest.remove();
        };
        try {
            Repository.of(process).ifPresent(repository -> repository.readNewest(CHUNKS, keep));
        } catch (FloeException _) {
            // Its recording has ended, or has flushed nothing yet. The rest is still worth saving.
        }
        return byType.values().stream()
                .flatMap(Collection::stream)
                .filter(event -> !LEFT_OUT.contains(event.name()))
                .sorted(byTime)
                .map(event -> SavedEvent.copyOf(event).row())
                .toList();
    }
}
