package dev.floe.engine.tool.internal;

import dev.floe.engine.memory.Watermark;
import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.schema.MemorySchema;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.PoolSchema;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.TextColumn;
import dev.floe.engine.tool.PerformanceVariable.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The performance variables of each pool, cache and memory account. Those that share a name are taken together. */
final class ResourceGauges {
    private ResourceGauges() {}

    static List<Gauge> present() {
        List<Gauge> gauges = new ArrayList<>();
        for (String name : Rows.of(PoolSchema.TABLE).distinct(PoolSchema.NAME))
            gauges.addAll(pool(new Resource("pool", PoolSchema.TABLE, PoolSchema.NAME, PoolSchema.OPEN, name)));
        for (String name : Rows.of(CacheSchema.TABLE).distinct(CacheSchema.NAME))
            gauges.addAll(cache(new Resource("cache", CacheSchema.TABLE, CacheSchema.NAME, CacheSchema.OPEN, name)));
        for (String name : Rows.of(MemorySchema.TABLE).distinct(MemorySchema.NAME)) gauges.addAll(account(name));
        return gauges;
    }

    private static List<Gauge> pool(Resource pool) {
        Supplier<Watermark> mark = () -> Watermark.ofPool(pool.name());
        LongSupplier inUse = () -> pool.open().max(PoolSchema.IN_USE);
        return List.of(
                pool.gauge("in_use", Kind.LEVEL, "Elements in use", rows -> rows.sum(PoolSchema.IN_USE)),
                pool.gauge("capacity", Kind.SIZE, "Elements allocated", rows -> rows.sum(PoolSchema.CAPACITY)),
                pool.gauge(
                        "usage",
                        Kind.PERCENTAGE,
                        "The share of allocated elements in use",
                        rows -> share(rows.sum(PoolSchema.IN_USE), rows.sum(PoolSchema.CAPACITY))),
                pool.gauge("peak", Kind.HIGH_WATERMARK, "The most elements in use", rows -> rows.max(PoolSchema.PEAK))
                        .following(new Peak(mark, inUse, peak -> peak)),
                pool.gauge(
                                "headroom",
                                Kind.LOW_WATERMARK,
                                "The fewest elements left below the cap",
                                rows -> rows.max(PoolSchema.LIMIT) - rows.max(PoolSchema.PEAK))
                        .following(new Peak(mark, inUse, peak -> pool.open().max(PoolSchema.LIMIT) - peak)),
                pool.counter(PoolSchema.EXHAUSTED, "Requests that found no element"));
    }

    private static List<Gauge> cache(Resource cache) {
        return List.of(
                cache.counter(CacheSchema.HITS, "Hits"),
                cache.counter(CacheSchema.MISSES, "Misses"),
                cache.counter(CacheSchema.EVICTIONS, "Regions evicted"),
                cache.counter(CacheSchema.INVALIDATIONS, "Regions whose memory was released"),
                cache.gauge("regions", Kind.LEVEL, "Regions held", rows -> rows.sum(CacheSchema.REGIONS)),
                cache.gauge("bytes", Kind.LEVEL, "Bytes held", rows -> rows.sum(CacheSchema.BYTES)),
                cache.gauge(
                        "hit_rate",
                        Kind.PERCENTAGE,
                        "The share of look-ups that hit",
                        rows -> share(
                                rows.sum(CacheSchema.HITS),
                                rows.sum(CacheSchema.HITS) + rows.sum(CacheSchema.MISSES))));
    }

    private static List<Gauge> account(String name) {
        Supplier<Rows> rows = () -> Rows.of(MemorySchema.TABLE).where(MemorySchema.NAME, name);
        return List.of(
                Gauge.ofLong(
                        variable("memory", name, "bytes"),
                        Kind.LEVEL,
                        "Native bytes held for " + name + ".",
                        () -> rows.get().sum(MemorySchema.BYTES)),
                Gauge.ofLong(
                                variable("memory", name, "peak"),
                                Kind.HIGH_WATERMARK,
                                "The most native bytes held for " + name + ".",
                                () -> rows.get().max(MemorySchema.PEAK))
                        .following(new Peak(
                                () -> Watermark.ofAccount(name),
                                () -> rows.get().sum(MemorySchema.BYTES),
                                peak -> peak)));
    }

    private static String variable(String noun, String name, String figure) {
        return (noun + "_" + name + "_" + figure).toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "_");
    }

    private static double share(long part, long whole) {
        return whole == 0 ? 0 : Math.min(1, (double) part / whole);
    }

    private record Resource(
            String noun, TableSchema table, TextColumn nameColumn, NumberColumn openColumn, String name) {
        Rows rows() {
            return Rows.of(table).where(nameColumn, name);
        }

        Rows open() {
            return rows().whereSet(openColumn);
        }

        Gauge gauge(String figure, Kind kind, String what, Function<Rows, Object> reading) {
            String help = what + ", in the " + noun + " " + name + ".";
            return new Gauge(
                    variable(noun, name, figure),
                    kind,
                    help,
                    List.of(),
                    () -> reading.apply(open()),
                    this::whyGone,
                    null);
        }

        Gauge counter(NumberColumn column, String what) {
            Rising total = new Rising(() -> rows().sum(column));
            return gauge(column.name(), Kind.COUNTER, what, _ -> total.read());
        }

        private Optional<String> whyGone() {
            return open().count() > 0
                    ? Optional.empty()
                    : Optional.of(Lifetime.closed("its " + noun + ", " + name + ",", ""));
        }
    }

    /** A count that goes on rising when a closed resource's successor starts again from zero. */
    private static final class Rising {
        private final LongSupplier source;
        private long last;
        private long total;

        Rising(LongSupplier source) {
            this.source = source;
        }

        synchronized long read() {
            long now = source.getAsLong();
            total += Math.max(0, now - last);
            last = now;
            return total;
        }
    }
}
