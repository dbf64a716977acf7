package dev.floe.probes.calls;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.calls.CallLogFormat.Cut;
import dev.floe.probes.symbols.CallSites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The logs of one launch, by rank. Some may be missing. */
public final class LoggedJob {
    private final List<CallLog> logs;

    private LoggedJob(Collection<CallLog> logs) {
        this.logs = List.copyOf(logs);
    }

    /** The logs in a folder whose names start in this way. */
    public static List<Path> files(Path folder, String prefix) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> String.valueOf(file.getFileName()).startsWith(prefix)
                            && file.toString().endsWith(CallLogFormat.SUFFIX))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new FloeException(
                    folder + " cannot be read (" + Text.reason(e) + "). Give the folder of a recording", e);
        }
    }

    /** Sorts logs into jobs, the earliest first, and finds the lines that they lack. Of two for one rank the first counts. */
    public static List<LoggedJob> of(List<CallLog> logs) {
        Map<CallSites.Address, String> lines = CallSites.locations(logs.stream()
                .flatMap(log -> log.storedSites().stream())
                .filter(CallLog.StoredSite::lacksLine)
                .map(CallLog.StoredSite::address)
                .collect(Collectors.toSet()));
        Map<String, Map<Integer, CallLog>> jobs = new HashMap<>();
        for (CallLog log : logs) {
            log.locate(lines);
            jobs.computeIfAbsent(log.jobId() + " " + log.size(), _ -> new TreeMap<>())
                    .putIfAbsent(log.rank(), log);
        }
        return jobs.values().stream()
                .map(ranks -> new LoggedJob(ranks.values()))
                .sorted(Comparator.comparingLong(job ->
                        job.logs.getFirst().startedAt() + job.logs.getFirst().clockOffset()))
                .toList();
    }

    /** Writes the lines of the call sites into the logs, so that they open without the binaries. */
    public void storeLines() throws IOException {
        for (CallLog log : logs) log.storeLines();
    }

    public List<CallLog> logs() {
        return logs;
    }

    public String id() {
        return logs.getFirst().jobId();
    }

    public String name() {
        return logs.getFirst().jobName();
    }

    public int size() {
        return logs.getFirst().size();
    }

    /** Sentences about what the logs lack, each with its cure. */
    public List<String> gaps() {
        List<String> gaps = new ArrayList<>();
        Set<Integer> present = logs.stream().map(CallLog::rank).collect(Collectors.toSet());
        List<Integer> missing = IntStream.range(0, size())
                .filter(rank -> !present.contains(rank))
                .boxed()
                .toList();
        if (!missing.isEmpty()) {
            gaps.add("There is no log of " + Text.ranks(missing)
                    + ". A rank has none if it ends within MPI_Init, or if its host does not share the folder.");
        }
        for (Cut cut : Cut.values()) {
            List<Integer> ranks = logs.stream()
                    .filter(log -> log.cut() == cut)
                    .map(CallLog::rank)
                    .toList();
            if (cut != Cut.NONE && !ranks.isEmpty()) gaps.add("The log of " + Text.ranks(ranks) + " " + describe(cut));
        }
        return gaps;
    }

    private String describe(Cut cut) {
        return switch (cut) {
            case LIMIT ->
                "has reached its limit of " + Text.bytes(logs.getFirst().limitBytes())
                        + ", and lacks the later calls. Raise --log-limit.";
            case NO_ROOM -> "has found no more room, and lacks the later calls. Free some space, or raise 'ulimit -f'.";
            case MISSED_CALLS ->
                "ends where the program called MPI from inside MPI, as an error handler may, or from too many threads.";
            case NONE, DAMAGED -> "is damaged, and is read only up to there.";
        };
    }
}
