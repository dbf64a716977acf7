package dev.floe.probes.settings;

import dev.floe.probes.library.Parameter;
import java.util.List;
import java.util.Optional;

/** What one product makes of settings. */
interface Rules {
    List<Finding> check(Assignment assignment);

    /** The variable that a name sets, which synonyms share. */
    default String variable(String name) {
        return name;
    }

    /** The general names that this one overrides for its own transport only. */
    default List<String> generalNames(String name) {
        return List.of();
    }

    /** Of two names for one variable, the higher wins wherever each is set. */
    default int strength(String name) {
        return 0;
    }

    /** The variable as the installed library lists it, with its default. */
    default Optional<Parameter> listed(String name) {
        return Optional.empty();
    }

    /** The installed release, or {@link Release#UNKNOWN}. */
    default Release release() {
        return Release.UNKNOWN;
    }
}
