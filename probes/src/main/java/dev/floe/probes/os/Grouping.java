package dev.floe.probes.os;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Puts like things together, so that they can be told in one line. Groups and their members keep their order. */
public final class Grouping {
    private Grouping() {}

    public static <T, K> Map<K, List<T>> by(Stream<T> items, Function<T, K> key) {
        return by(items, key, item -> item);
    }

    public static <T, K, V> Map<K, List<V>> by(Stream<T> items, Function<T, K> key, Function<T, V> value) {
        return items.collect(groupingBy(key, LinkedHashMap::new, mapping(value, toList())));
    }
}
