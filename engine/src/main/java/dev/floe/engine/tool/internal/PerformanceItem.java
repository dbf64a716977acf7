package dev.floe.engine.tool.internal;

import dev.floe.engine.tool.PerformanceVariable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A gauge with its index, which is its place among all the gauges that were ever seen. */
final class PerformanceItem extends Item implements PerformanceVariable {
    private static final Map<String, Gauge> SEEN = new LinkedHashMap<>();

    private final Gauge gauge;

    private PerformanceItem(Lifetime tools, int index, Gauge gauge) {
        super(tools, index, gauge.name());
        this.gauge = gauge;
    }

    static synchronized List<PerformanceVariable> all(Lifetime tools) {
        for (Gauge gauge : EngineGauges.present()) SEEN.putIfAbsent(gauge.name(), gauge);
        List<PerformanceVariable> all = new ArrayList<>();
        for (Gauge gauge : SEEN.values()) all.add(new PerformanceItem(tools, all.size(), gauge));
        return List.copyOf(all);
    }

    @Override
    public String help() {
        return gauge.help();
    }

    @Override
    public Kind kind() {
        return gauge.kind();
    }

    @Override
    public boolean isContinuous() {
        return kind() != Kind.COUNTER && kind() != Kind.AGGREGATE && kind() != Kind.TIMER;
    }

    @Override
    public List<String> states() {
        return gauge.states();
    }

    @Override
    Optional<String> whyStale() {
        return super.whyStale().or(gauge.whyGone());
    }

    @Nullable
    Peak peak() {
        return gauge.peak();
    }

    Object sample() {
        return gauge.reading().get();
    }
}
