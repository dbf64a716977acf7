package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings that were read, and which of them apply together. */
public final class Assignments {
    public final Set<Assignment> all = new LinkedHashSet<>();

    /** What applies to every command: the environment and the parameter files. */
    final List<Assignment> ambient = new ArrayList<>();

    /** What the readers themselves found wrong. */
    final List<Finding> findings = new ArrayList<>();

    /** Variables that a script reads back or never exports, which may be its own in spite of their prefix. */
    final Set<String> scriptVariables = new HashSet<>();

    private final Set<Launch> launches = new LinkedHashSet<>();

    /** Empty for a variable that none of the products reads, which is reported if only its prefix is wrong. */
    Optional<Assignment> readVariable(String variable, @Nullable String value, Layer layer, Place place) {
        Optional<Assignment> setting = Assignment.ofEnvironment(variable, value, layer, place);
        if (setting.isEmpty()) WrongPrefix.find(variable, value, place).ifPresent(findings::add);
        return setting;
    }

    void addUnreadable(Place place, String message) {
        findings.add(new Finding(Finding.Severity.ERROR, Check.SYNTAX, place, "", null, message, null));
    }

    void addAmbient(Assignment assignment) {
        all.add(assignment);
        ambient.add(assignment);
    }

    void addLaunch(Launch launch) {
        all.addAll(launch.settings());
        launches.add(launch);
    }

    /** Without a script there is one, which has only the ambient settings. */
    Collection<Launch> launches() {
        return launches.isEmpty() ? List.of(Launch.of(List.of())) : launches;
    }
}
