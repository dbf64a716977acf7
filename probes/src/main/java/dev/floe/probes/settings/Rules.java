package dev.floe.probes.settings;

import java.util.List;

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
}
