package dev.floe.probes.settings;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The settings that were read, and which of them apply together. */
public final class Assignments {
    public final Set<Assignment> all = new LinkedHashSet<>();

    /** What applies to every command: the environment and the parameter files. */
    final List<Assignment> ambient = new ArrayList<>();

    /** For each command of a script, what the script adds to that. */
    final Set<List<Assignment>> commands = new LinkedHashSet<>(List.of(List.of()));

    /** What the readers themselves found wrong. */
    final List<Finding> findings = new ArrayList<>();

    void addAmbient(Assignment assignment) {
        all.add(assignment);
        ambient.add(assignment);
    }

    void addCommand(List<Assignment> inEffect) {
        all.addAll(inEffect);
        commands.add(List.copyOf(inEffect));
    }
}
