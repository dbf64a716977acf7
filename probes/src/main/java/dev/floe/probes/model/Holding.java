package dev.floe.probes.model;

import dev.floe.engine.schema.QueueSchema.Operation;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Requests, messages or regions of one kind and call site that hold a part of a pool or a cache.
 *
 * @param what such as {@code MPI_Irecv}
 * @param site empty if it is not known
 * @param bytes -1 if they are not known
 * @param oldestMillis the age of the oldest, or -1
 */
public record Holding(String what, String site, long count, long bytes, long oldestMillis) {
    /** UCX copies smaller messages by default, and so registers nothing for them. */
    public static final long REGISTERED_BYTES = 8192;

    private static final long SMALLEST_ELEMENT = 64;

    /** How well the holders of a pool or a cache are known. */
    public enum Evidence {
        /** The process lists them. */
        LISTED,
        /** They are of the kind that takes such elements, but UCX does not say which has one. */
        LIKELY,
        NONE
    }

    public static Evidence evidenceFor(ProcessState process, PoolState pool) {
        if (!process.isNative()) return pool.name().startsWith("unexpected-") ? Evidence.LISTED : Evidence.NONE;
        return pool.name().equals("ucp_requests") || pool.name().equals("ucp_rkeys") || keepsArrivals(pool)
                ? Evidence.LIKELY
                : Evidence.NONE;
    }

    static boolean keepsArrivals(PoolState pool) {
        return pool.name().equals("ucp_am_bufs") || pool.name().contains("recv_desc");
    }

    /** Those with the most elements first. */
    public static List<Holding> of(ProcessState process, PoolState pool) {
        if ((pool.inUse() == 0 && pool.leaked() == 0) || evidenceFor(process, pool) == Evidence.NONE) return List.of();
        Stream<Holding> each;
        if (pool.name().equals("ucp_rkeys")) {
            each = process.groups().stream()
                    .filter(group -> !group.freed() && group.origin().call().startsWith("MPI_Win"))
                    .map(group ->
                            new Holding(group.origin().call(), group.origin().location(), 1, -1, -1));
        } else {
            each = process.queues().stream()
                    .filter(entry -> takesFrom(pool, entry, process))
                    .map(entry -> of(process, entry));
        }
        return merged(each, Holding::count);
    }

    private static boolean takesFrom(PoolState pool, QueueEntry entry, ProcessState process) {
        if (pool.name().equals("ucp_requests")) return !entry.isUnexpected() && entry.operation() != Operation.PROBE;
        if (process.isNative()) return entry.isUnexpected();
        // Each of the engine's pools has elements four times the size of the one below. An offer has brought no data.
        return entry.isUnexpected()
                && entry.step().equals(QueueEntry.UNMATCHED)
                && pool.owner().equals("worker " + entry.worker())
                && entry.bytes() <= pool.elementBytes()
                && Math.max(entry.bytes(), SMALLEST_ELEMENT) > pool.elementBytes() / 4;
    }

    /** Those with the most bytes first. UCX lists no regions, so for it these are the transfers that may use one. */
    public static List<Holding> of(ProcessState process, CacheState cache) {
        Stream<Holding> each = process.isNative()
                ? process.queues().stream()
                        .filter(entry ->
                                cache.regions() > 0 && !entry.isUnexpected() && entry.bytes() >= REGISTERED_BYTES)
                        .map(entry -> of(process, entry))
                : process.regions().stream()
                        .filter(region -> region.cache().equals(cache.name()))
                        .map(region -> new Holding(
                                (region.references() > 0 ? "in use" : "idle")
                                        + (region.site().isEmpty() ? "" : ", registered"),
                                region.site(),
                                1,
                                region.length(),
                                -1));
        return merged(each, Holding::bytes);
    }

    private static Holding of(ProcessState process, QueueEntry entry) {
        long age = entry.since() == 0 ? -1 : process.age(entry.since());
        Site origin = entry.origin();
        if (!entry.isUnexpected()) return new Holding(origin.call(), origin.location(), 1, entry.bytes(), age);
        boolean ofRank = entry.worker() == process.jobWorkerId() && entry.peer() < process.size();
        return new Holding(
                "unreceived " + (entry.isCollective() ? "" : "tag ") + entry.tagLabel() + " from "
                        + (ofRank ? "rank " : "endpoint ") + entry.peer(),
                origin.location(),
                1,
                entry.bytes(),
                age);
    }

    private static List<Holding> merged(Stream<Holding> each, ToLongFunction<Holding> weight) {
        Map<List<String>, Holding> bySite = new LinkedHashMap<>();
        each.forEach(holder -> bySite.merge(List.of(holder.what, holder.site), holder, Holding::plus));
        return bySite.values().stream()
                .sorted(Comparator.comparingLong(weight).reversed())
                .toList();
    }

    private Holding plus(Holding other) {
        return new Holding(
                what,
                site,
                count + other.count,
                bytes < 0 || other.bytes < 0 ? -1 : bytes + other.bytes,
                Math.max(oldestMillis, other.oldestMillis));
    }
}
