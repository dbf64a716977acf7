package dev.floe.recordings.report;

import dev.floe.engine.event.Events;
import dev.floe.engine.text.Text;
import dev.floe.recordings.capture.Recovery;
import dev.floe.recordings.event.EventSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Says what a report does not rest on: events that were sampled or lost, ranks that are missing, and shifted clocks. */
public final class Caveats {
    // A recording begins with its first chunk, but JFR notes that time only to the millisecond.
    private static final long START_UP_NANOS = 100_000_000;
    private static final long NOTABLE_OFFSET_NANOS = 1_000_000;
    private static final int MAX_RANKS = 1 << 20;

    private final MergedJob job;
    private final List<String> notes;

    private Caveats(MergedJob job) {
        this.job = job;
        notes = new ArrayList<>(job.notes);
        missingRanks();
        job.ranks().forEach(this::losses);
        sampling();
        clocks();
    }

    static List<String> of(MergedJob job) {
        Caveats caveats = new Caveats(job);
        caveats.shortcuts();
        return caveats.notes;
    }

    /** Only what is true of the events themselves, and so of a timeline too. */
    public static List<String> ofEvents(MergedJob job) {
        return new Caveats(job).notes;
    }

    private void missingRanks() {
        List<Integer> missing = IntStream.range(0, Math.min(job.size(), MAX_RANKS))
                .filter(rank -> !job.ranks().containsKey(rank))
                .boxed()
                .toList();
        if (!missing.isEmpty())
            notes.add("There are no events of " + Text.ranks(missing) + ", so no pause there can be named as a cause.");
    }

    private void losses(int rank, RankLog log) {
        EventSource.Origin origin = log.source().origin();
        if (origin == EventSource.Origin.RECOVERED) {
            notes.add("Rank " + rank + "'s recording was never finished, and its events end at "
                    + Text.duration(job.time(rank, log.last)) + ". " + Recovery.LOSS + ".");
        }
        if (log.lostBytes > 0)
            notes.add("JFR lost " + Text.bytes(log.lostBytes) + " of rank " + rank
                    + "'s events, because they came faster than it could write them.");
        if (log.recordingStart > 0 && log.source().beginning() - log.recordingStart > START_UP_NANOS) {
            notes.add("Rank " + rank
                    + "'s oldest events were dropped to keep its recording within its size. It now begins at "
                    + Text.duration(job.time(rank, log.first)) + ".");
        }
    }

    private void sampling() {
        if (job.ranks().values().stream().anyMatch(log -> log.source().origin() == EventSource.Origin.SNAPSHOT)) {
            notes.add(
                    "A snapshot has the counters and errors of the whole run, but only the last few events, and those only if the job was being recorded.");
        }
        List<Integer> sampled = where(log -> !log.messages.hasEveryMessage && !log.messages.sends.isEmpty());
        if (!sampled.isEmpty()) {
            notes.add("Messages of " + job.namesOf(sampled) + " are sampled: the first " + Events.FIRST_SAMPLES
                    + " messages to each peer, then 1 in " + Events.SAMPLE_INTERVAL
                    + ". The trace profile records all.");
        }
        // A link that is still being made counts as full once.
        List<Integer> pressed = where(log -> log.backPressure > log.messages.sends.size());
        if (!pressed.isEmpty())
            notes.add("Sends of " + job.namesOf(pressed)
                    + " met back pressure. Its events are throttled, so they are a sample.");
    }

    private void shortcuts() {
        int thinning = job.ranks().values().stream()
                .mapToInt(log -> log.messages.thinning)
                .max()
                .orElse(0);
        if (thinning > 0)
            notes.add("To bound memory, latencies were taken from as few as 1 in " + (1L << thinning)
                    + " of the recorded messages.");
        job.ranks().forEach((rank, log) -> {
            if (log.waits.dropped() > 0)
                notes.add("Only the longest " + log.waits.all().size() + " of rank " + rank
                        + "'s waits were examined, and " + log.waits.dropped() + " were not.");
        });
    }

    private void clocks() {
        int reference = job.ranks().firstKey();
        Set<String> hosts = new HashSet<>(
                Set.of(job.ranks().firstEntry().getValue().identity().text("host")));
        Set<Long> shifts = new HashSet<>(Set.of(0L));
        job.ranks().forEach((rank, log) -> {
            String host = log.identity().text("host");
            long offset = job.clocks.offset(rank);
            boolean newHost = hosts.add(host);
            if (!shifts.add(Math.round((double) offset / (2 * NOTABLE_OFFSET_NANOS))) && !newHost) return;
            String whose = "The clock of rank " + rank + " on " + host;
            notes.add(
                    job.clocks
                            .doubt(rank)
                            .map(doubt -> whose + " was aligned with rank " + reference + "'s: "
                                    + (offset == 0 ? "not shifted" : "shifted by " + Text.duration(-offset))
                                    + ", give or take " + Text.duration(Math.max(1, doubt)) + ".")
                            .orElse(
                                    whose
                                            + " cannot be aligned, since no recorded messages went both ways. Causes there are only as right as the hosts' clocks."));
        });
    }

    private List<Integer> where(Predicate<RankLog> test) {
        return job.ranks().entrySet().stream()
                .filter(rank -> test.test(rank.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
