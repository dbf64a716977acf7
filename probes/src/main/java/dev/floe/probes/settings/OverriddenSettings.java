package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the settings that lose to another one with a different value. */
final class OverriddenSettings {
    private OverriddenSettings() {}

    static List<Finding> find(Assignments gathered, Map<Product, Rules> rules) {
        Map<Assignment, Finding> losers = new LinkedHashMap<>();
        for (List<Assignment> command : gathered.commands) {
            rules.forEach((product, productRules) -> {
                Map<String, List<Assignment>> byVariable = Stream.concat(gathered.ambient.stream(), command.stream())
                        .filter(assignment -> assignment.product() == product)
                        .collect(Collectors.groupingBy(assignment -> productRules.variable(assignment.name())));
                byVariable.values().forEach(rivals -> compete(rivals, productRules, losers));
                byVariable.values().forEach(rivals -> narrow(rivals.getLast(), byVariable, productRules, losers));
            });
        }
        return List.copyOf(losers.values());
    }

    private static void narrow(
            Assignment specific,
            Map<String, List<Assignment>> byVariable,
            Rules rules,
            Map<Assignment, Finding> losers) {
        String message = "For one transport it is shadowed by " + specific.written() + " (" + specific.place() + ").";
        rules.generalNames(specific.name()).stream()
                .flatMap(name -> byVariable.getOrDefault(name, List.of()).stream())
                .forEach(general -> losers.putIfAbsent(general, general.note("shadowed", message)));
    }

    private static void compete(List<Assignment> rivals, Rules rules, Map<Assignment, Finding> losers) {
        // The sort is stable, so within one layer the later setting wins.
        List<Assignment> weakestFirst = new ArrayList<>(rivals);
        weakestFirst.sort(Comparator.comparingInt((Assignment rival) -> rules.strength(rival.name()))
                .thenComparing(Assignment::layer));
        Assignment winner = weakestFirst.removeLast();
        String value = winner.value();
        // A value that is only known at run time is often built from the one that it replaces.
        if (value == null) return;
        String message = "It is shadowed by " + winner.written() + "=" + value + " (" + winner.place() + ").";
        for (Assignment loser : weakestFirst) {
            boolean alternatives = loser.layer() == Layer.NAMED_FILE
                    && winner.layer() == Layer.NAMED_FILE
                    && !loser.place().source().equals(winner.place().source());
            if (alternatives || value.equals(loser.value())) continue;
            boolean meantAsDefault = loser.layer() == Layer.SYSTEM_FILE;
            losers.putIfAbsent(
                    loser, meantAsDefault ? loser.note("shadowed", message) : loser.warning("shadowed", message));
        }
    }
}
