package dev.floe.probes.model;

import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.text.Text;
import dev.floe.probes.os.Grouping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
                String key = reading.image().identity() + fileName(reading);
                // Hosts that share a folder all see the file, but only its own host knows the phase.
                if (reading.phase() != Phase.UNKNOWN || !readings.containsKey(key)) readings.put(key, reading);
            }
            gaps.addAll(capture.gaps);
        }
        return new Capture(List.copyOf(readings.values()), List.copyOf(gaps));
    }

    // Two names of a host may reach its folder by different paths.
    private static String fileName(Reading reading) {
        return Text.fileName(reading.path());
    }

    public Optional<JobState> job(String id) {
        return jobs().stream().filter(job -> job.id().equals(id)).findFirst();
    }

    /** The processes of all jobs. */
    public List<ProcessState> processes() {
        return jobs().stream().flatMap(job -> job.processes().stream()).toList();
    }

    /** The jobs to show when none is named. */
    public List<JobState> listedJobs() {
        return jobs().stream().filter(JobState::isListed).toList();
    }

    /** The jobs by name, the oldest run of each first. */
    public List<JobState> jobs() {
        Map<String, List<ProcessState>> byId =
                Grouping.by(readings.stream().map(ProcessState::new), ProcessState::jobId);
        List<JobState> jobs = new ArrayList<>();
        for (List<ProcessState> processes : byId.values()) {
            ProcessState first = processes.getFirst();
            if (first.isUnwatched()) {
                jobs.add(unwatched(processes));
                continue;
            }
            JobState job = new JobState(first.job(), first.jobId(), first.size(), processes, gaps);
            jobs.add(MessageMatching.addTo(PeerPaths.addTo(PeerAddresses.addTo(InboundTransports.addTo(job)))));
        }
        jobs.sort(Comparator.comparing(JobState::name).thenComparingLong(JobState::startedAt));
        return jobs;
    }

    /** Each host names such a job after its own launcher or daemon, and not every launcher tells the size. */
    private JobState unwatched(List<ProcessState> processes) {
        ProcessState first = processes.stream()
                .min(Comparator.comparingInt(ProcessState::rank))
                .orElseThrow();
        int size = processes.stream()
                .mapToInt(process -> Math.max(process.size(), Math.min(process.rank() + 1, ProcessState.MAX_SIZE)))
                .max()
                .orElseThrow();
        List<ProcessState> named = processes.stream()
                .map(process -> process.withRow(row -> row.with(ProcessSchema.JOB, first.job())))
                .toList();
        return new JobState(first.job(), first.jobId(), size, named, gaps);
    }
}
