package dev.floe.engine.tool.internal;

import dev.floe.engine.memory.Watermark;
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
        for (String name : Rows.of("pools").distinct("name")) gauges.addAll(pool(new Resource("pool", "pools", name)));
        for (String name : Rows.of("caches").distinct("name"))
            gauges.addAll(cache(new Resource("cache", "caches", name)));
        for (String name : Rows.of("memory").distinct("name")) gauges.addAll(account(name));
        return gauges;
    }

    private static List<Gauge> pool(Resource pool) {
        Supplier<Watermark> mark = () -> Watermark.ofPool(pool.name());
        LongSupplier inUse = () -> pool.rows().open().max("inUse");
        return List.of(
                pool.gauge("in_use", Kind.LEVEL, "Elements in use", rows -> rows.sum("inUse")),
                pool.gauge("capacity", Kind.SIZE, "Elements allocated", rows -> rows.sum("capacity")),
                pool.gauge(
                        "usage",
                        Kind.PERCENTAGE,
                        "The share of allocated elements in use",
                        rows -> share(rows.sum("inUse"), rows.sum("capacity"))),
                pool.gauge("peak", Kind.HIGH_WATERMARK, "The most elements in use", rows -> rows.max("peak"))
                        .following(new Peak(mark, inUse, peak -> peak)),
                pool.gauge(
                                "headroom",
                                Kind.LOW_WATERMARK,
                                "The fewest elements left below the cap",
                                rows -> rows.max("limit") - rows.max("peak"))
                        .following(
                                new Peak(mark, inUse, peak -> pool.rows().open().max("limit") - peak)),
                pool.counter("exhausted", "Requests that found no element"));
    }

    private static List<Gauge> cache(Resource cache) {
        return List.of(
                cache.counter("hits", "Hits"),
                cache.counter("misses", "Misses"),
                cache.counter("evictions", "Regions evicted"),
                cache.counter("invalidations", "Regions whose memory was released"),
                cache.gauge("regions", Kind.LEVEL, "Regions held", rows -> rows.sum("regions")),
                cache.gauge("bytes", Kind.LEVEL, "Bytes held", rows -> rows.sum("bytes")),
                cache.gauge(
                        "hit_rate",
                        Kind.PERCENTAGE,
                        "The share of look-ups that hit",
                        rows -> share(rows.sum("hits"), rows.sum("hits") + rows.sum("misses"))));
    }

    private static List<Gauge> account(String name) {
        Resource account = new Resource("memory", "memory", name);
        return List.of(
                Gauge.ofLong(
                        account.variable("bytes"),
                        Kind.LEVEL,
                        "Native bytes held for " + name + ".",
                        () -> account.rows().sum("bytes")),
                Gauge.ofLong(
                                account.variable("peak"),
                                Kind.HIGH_WATERMARK,
                                "The most native bytes held for " + name + ".",
                                () -> account.rows().max("peak"))
                        .following(new Peak(
                                () -> Watermark.ofAccount(name),
                                () -> account.rows().sum("bytes"),
                                peak -> peak)));
    }

    private static double share(long part, long whole) {
        return whole == 0 ? 0 : Math.min(1, (double) part / whole);
    }

    private record Resource(String noun, String table, String name) {
        Rows rows() {
            return Rows.of(table).where("name", name);
        }

        String variable(String figure) {
            return (noun + "_" + name + "_" + figure).toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "_");
        }

        Gauge gauge(String figure, Kind kind, String what, Function<Rows, Object> reading) {
            String help = what + ", in the " + noun + " " + name + ".";
            return new Gauge(
                    variable(figure), kind, help, List.of(), () -> reading.apply(rows().open()), this::whyGone);
        }

        Gauge counter(String column, String what) {
            Rising total = new Rising(() -> rows().sum(column));
            return gauge(column, Kind.COUNTER, what, _ -> total.read());
        }

        private Optional<String> whyGone() {
            return rows().open().count() > 0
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
