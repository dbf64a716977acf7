package dev.floe.recordings.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the recordings of a job say. The components' names are the keys of {@code floe report --json}. Times and
 * durations are nanoseconds, and a time counts from {@code startTime}.
 *
 * @param startTime the first event's time, in ISO 8601
 * @param waitThresholdNanos shorter waits were not recorded; 0 if all were, and -1 if that is not known
 * @param slowest the longest waits, with those of a service for its clients last
 * @param notes what was sampled, lost, recovered or left out
 * @param unreadable one line for each file that could not be read
 * @param profile only of an MPI job. There a service is point-to-point or collective, and a protocol is a call.
 */
public record Report(
        String job,
        int size,
        String startTime,
        long nanos,
        Summary summary,
        long waitThresholdNanos,
        List<Rank> ranks,
        List<Traffic> traffic,
        List<Connection> connections,
        List<Protocol> protocols,
        List<SlowOperation> slowest,
        List<CauseTotal> causes,
        List<Straggler> stragglers,
        List<Pause> pauses,
        List<Pool> pools,
        List<Cache> caches,
        List<Problem> errors,
        List<String> notes,
        List<String> unreadable,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Profile profile) {

    /**
     * A rank that was read. {@code clockOffsetNanos} was subtracted from its times. A {@code pid} may be -1.
     *
     * @param name {@code rank 3}, or {@code rpc (pid 4711)} for a process that is no rank of a job
     */
    public record Rank(
            int rank,
            String name,
            long pid,
            String host,
            String file,
            long events,
            long clockOffsetNanos,
            long gcPauses,
            long gcNanos) {}

    /** From the engine's counters. {@code from} or {@code to} is -1 for peers that are no ranks. */
    public record Traffic(int from, int to, long messages, long bytes) {}

    /**
     * One process's end of a connection by socket address, such as a service has with each client.
     *
     * @param endpoint the name that {@code floe inspect} gives it
     * @param role what the other side is: {@code client} if it made the connection, {@code server}, or {@code peer} if that is not known
     * @param peerRank the other side, if it is in the report too; else -1
     * @param heldBack sends that met back pressure since the connection was made
     */
    public record Connection(
            int rank,
            String endpoint,
            String role,
            int peerRank,
            String state,
            long messagesSent,
            long bytesSent,
            long messagesReceived,
            long bytesReceived,
            long heldBack,
            long waits,
            long waitNanos) {}
    /**
     * One way of carrying messages.
     *
     * @param messages sent according to the counters, as are {@code bytes}
     * @param sizes of the sends that have an event
     * @param latencies from a send to its arrival; of a rendezvous, the offer's
     * @param transfers how long the data of a rendezvous then took
     */
    public record Protocol(
            String service,
            String protocol,
            long messages,
            long bytes,
            Distribution sizes,
            Distribution latencies,
            Distribution transfers) {}

    public record Distribution(long count, long sum, long min, long median, long p99, long max, List<Bucket> buckets) {}

    /** The values from a power of two up to the next. */
    public record Bucket(long from, long count) {}

    /** A wait. {@code cause} is a label of {@link Cause}, and {@code blamedRank} is -1 if no rank is to blame. */
    public record SlowOperation(
            int rank,
            long atNanos,
            long nanos,
            String operation,
            int peer,
            String thread,
            String site,
            String cause,
            int blamedRank,
            String explanation) {}

    public record CauseTotal(String cause, long waits, long nanos) {}

    /** A rank that came last to collectives. {@code nanos} sums the longest wait that it caused in each. */
    public record Straggler(int rank, long collectives, long nanos, long worstNanos, String worstCollective) {}

    /** A time in which a rank's Java threads stood still. {@code kind} is a label of {@link Cause}. */
    public record Pause(int rank, long atNanos, long nanos, String kind) {}

    public record Pool(
            int rank, String name, String owner, long peak, long capacity, long exhausted, List<PoolPoint> history) {}

    public record PoolPoint(long atNanos, long inUse, long capacity) {}

    /** The counts run from the start of the process. */
    public record Cache(
            int rank,
            String name,
            long hits,
            long misses,
            long evictions,
            long invalidations,
            List<CachePoint> history) {}

    public record CachePoint(long atNanos, long hits, long misses, long bytes) {}

    /** Errors or faults of one kind, with the first one's time and message. */
    public record Problem(int rank, long atNanos, String kind, int peer, long count, String message) {}
}
