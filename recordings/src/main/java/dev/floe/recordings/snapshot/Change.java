package dev.floe.recordings.snapshot;

import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.schema.HostSchema;
import dev.floe.engine.schema.MemorySchema;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.PoolSchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.ProcessState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One value of one rank that differs between two snapshots.
 *
 * @param before a {@code Long} or a {@code String}; null if it was not there
 */
public record Change(
        int rank,
        String section,
        String name,
        @Nullable Object before,
        @Nullable Object after) {
    private static final List<String> SECTIONS = List.of(
            "process",
            "host",
            "variables",
            "components",
            "pools",
            "caches",
            "memory",
            "traffic",
            "connections",
            "queues",
            "counters",
            "errors");

    /** The changes by rank and section. */
    public static List<Change> between(List<ProcessState> before, List<ProcessState> after) {
        Map<Integer, ProcessState> old = byRank(before);
        Map<Integer, ProcessState> now = byRank(after);
        List<Change> changes = new ArrayList<>();
        for (int rank : union(old.keySet(), now.keySet())) {
            ProcessState first = old.get(rank);
            ProcessState second = now.get(rank);
            if (first != null && second != null) {
                for (String section : SECTIONS) {
                    Map<String, Object> one = values(first, section);
                    Map<String, Object> other = values(second, section);
                    // A live watched rank lists only the variables that were set, and a snapshot of it lists all.
                    if (section.equals("variables") && first.listsVariables() != second.listsVariables())
                        (first.listsVariables() ? one : other)
                                .keySet()
                                .retainAll((first.listsVariables() ? other : one).keySet());
                    compare(rank, section, one, other, changes);
                }
            } else {
                changes.add(new Change(
                        rank,
                        "process",
                        "phase",
                        first == null ? null : first.phase().label(),
                        second == null ? null : second.phase().label()));
            }
        }
        return changes;
    }

    private static Map<Integer, ProcessState> byRank(List<ProcessState> processes) {
        return processes.stream()
                .collect(Collectors.toMap(ProcessState::rank, process -> process, (_, later) -> later));
    }

    private static <T extends Comparable<T>> Set<T> union(Set<T> first, Set<T> second) {
        Set<T> all = new TreeSet<>(first);
        all.addAll(second);
        return all;
    }

    private static void compare(
            int rank, String section, Map<String, Object> before, Map<String, Object> after, List<Change> changes) {
        // Only a snapshot has the facts of its host.
        if (section.equals("host") && (before.isEmpty() || after.isEmpty())) return;
        for (String name : union(before.keySet(), after.keySet())) {
            // A count that is not there yet is 0.
            Object absent = before.get(name) instanceof Long || after.get(name) instanceof Long ? 0L : null;
            Object first = before.getOrDefault(name, absent);
            Object second = after.getOrDefault(name, absent);
            if (!Objects.equals(first, second)) changes.add(new Change(rank, section, name, first, second));
        }
    }

    private static Map<String, Object> values(ProcessState process, String section) {
        Map<String, Object> values = new HashMap<>();
        StateImage image = process.reading().image();
        switch (section) {
            case "process" ->
                values.putAll(Map.of(
                        "phase",
                        process.phase().label(),
                        "stage",
                        process.stage(),
                        "host",
                        process.host(),
                        "javaVersion",
                        image.process().text(ProcessSchema.JAVA_VERSION)));
            case "host" -> image.table(HostSchema.TABLE).rows().forEach(row -> values.putAll(row.values()));
            case "variables" -> process.variables().forEach(variable -> values.put(variable.name(), variable.value()));
            case "components" ->
                process.components()
                        .forEach(component ->
                                values.put(component.framework() + "_" + component.name(), component.state()));
            case "pools" ->
                sum(
                        image.table(PoolSchema.TABLE),
                        row -> row.text(PoolSchema.NAME),
                        values,
                        PoolSchema.IN_USE,
                        PoolSchema.CAPACITY,
                        PoolSchema.PEAK,
                        PoolSchema.EXHAUSTED);
            case "caches" ->
                sum(
                        image.table(CacheSchema.TABLE),
                        row -> row.text(CacheSchema.NAME),
                        values,
                        CacheSchema.HITS,
                        CacheSchema.MISSES,
                        CacheSchema.EVICTIONS,
                        CacheSchema.INVALIDATIONS,
                        CacheSchema.REGIONS,
                        CacheSchema.BYTES);
            case "memory" ->
                sum(image.table(MemorySchema.TABLE), row -> row.text(MemorySchema.NAME), values, MemorySchema.BYTES);
            case "traffic" ->
                sum(
                        image.table(RouteSchema.TABLE),
                        row -> row.text(RouteSchema.SERVICE),
                        values,
                        RouteSchema.MESSAGES_SENT,
                        RouteSchema.BYTES_SENT,
                        RouteSchema.MESSAGES_RECEIVED,
                        RouteSchema.BYTES_RECEIVED);
            case "connections" ->
                process.endpoints().stream()
                        .filter(endpoint -> endpoint.connection() != 0)
                        .forEach(endpoint -> addConnection(endpoint, values));
            case "queues" -> process.queues().forEach(entry -> add(values, entry.kind(), 1));
            case "counters" -> process.counters().forEach(counter -> add(values, counter.name(), counter.value()));
            default -> process.errorsAndFaults().forEach(error -> add(values, error.kind(), error.count()));
        }
        return values;
    }

    private static void addConnection(EndpointState endpoint, Map<String, Object> values) {
        values.put(endpoint.label() + " state", endpoint.state());
        add(values, endpoint.label() + " messagesSent", endpoint.traffic().messagesSent());
        add(values, endpoint.label() + " messagesReceived", endpoint.traffic().messagesReceived());
        add(values, endpoint.label() + " heldBack", endpoint.heldBack());
    }

    private static void sum(
            TableImage table, Function<RowImage, String> key, Map<String, Object> values, NumberColumn... columns) {
        for (RowImage row : table.rows()) {
            for (NumberColumn column : columns) add(values, key.apply(row) + " " + column.name(), row.number(column));
        }
    }

    private static void add(Map<String, Object> values, String name, long amount) {
        values.put(name, amount + (values.get(name) instanceof Long sum ? sum : 0));
    }
}
