package dev.floe.probes.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Everything that one look at a folder, some hosts or a snapshot gave. */
public record Capture(List<Reading> readings, List<Gap> gaps) {
    public Capture {
        readings = List.copyOf(readings);
        gaps = List.copyOf(gaps);
    }

    /** Joins captures. Of several readings of one state file, the last one stays. */
    public static Capture merge(List<Capture> captures) {
        Map<String, Reading> readings = new LinkedHashMap<>();
        Set<Gap> gaps = new LinkedHashSet<>();
        for (Capture capture : captures) {
            for (Reading reading : capture.readings) {
                String key = reading.image().identity() + reading.path();
                // Hosts that share a folder all see the file, but only its own host knows the phase.
                if (reading.phase() != Phase.UNKNOWN || !readings.containsKey(key)) readings.put(key, reading);
            }
            gaps.addAll(capture.gaps);
        }
        return new Capture(List.copyOf(readings.values()), List.copyOf(gaps));
    }

    /** The jobs by name, the oldest run of each first. */
    public List<JobState> jobs() {
        Map<String, List<ProcessState>> byId = new LinkedHashMap<>();
        for (Reading reading : readings) {
            ProcessState process = new ProcessState(reading);
            byId.computeIfAbsent(process.jobId(), _ -> new ArrayList<>()).add(process);
        }
        List<JobState> jobs = new ArrayList<>();
        for (List<ProcessState> processes : byId.values()) {
            ProcessState first = processes.getFirst();
            JobState job = new JobState(first.job(), first.jobId(), first.size(), processes, gaps);
            jobs.add(MessageMatching.addTo(InboundTransports.addTo(job)));
        }
        jobs.sort(Comparator.comparing(JobState::name).thenComparingLong(JobState::startedAt));
        return jobs;
    }
}
