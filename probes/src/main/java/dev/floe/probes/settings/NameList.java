package dev.floe.probes.settings;

import java.util.List;
import java.util.stream.Stream;

/** A list of components, transports or providers: {@code a,b} allows those, and {@code ^a,b} all but those. */
record NameList(boolean isExclusion, List<String> names) {
    static final NameList ALL = new NameList(true, List.of());

    static NameList parse(String text) {
        List<String> names = Stream.of(text.replaceFirst("^\\^+", "").split(","))
                .filter(item -> !item.isEmpty())
                .toList();
        return names.isEmpty() ? ALL : new NameList(text.startsWith("^"), names);
    }

    boolean allows(String name) {
        return isExclusion != names.contains(name);
    }

    boolean asksFor(String name) {
        return !isExclusion && names.contains(name);
    }

    /** Whether it allows nothing but some of these. */
    boolean isWithin(String... those) {
        return !isExclusion && List.of(those).containsAll(names);
    }
}
