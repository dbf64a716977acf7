package dev.floe.cli.check;

import dev.floe.cli.check.Assignment.Layer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the settings that lose to another one with a different value. */
final class Shadows {
    private Shadows() {}

    static List<Finding> find(Gathered gathered, Map<Product, Rules> rules) {
        Map<Assignment, Finding> losers = new LinkedHashMap<>();
        for (List<Assignment> command : gathered.commands) {
            rules.forEach((product, productRules) -> Stream.concat(gathered.ambient.stream(), command.stream())
                    .filter(assignment -> assignment.product() == product)
                    .collect(Collectors.groupingBy(assignment -> productRules.variable(assignment.name())))
                    .values()
                    .forEach(rivals -> compete(rivals, productRules, losers)));
        }
        return List.copyOf(losers.values());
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
            if (value.equals(loser.value())) continue;
            boolean meantAsDefault = loser.layer() == Layer.SYSTEM_FILE;
            losers.putIfAbsent(
                    loser, meantAsDefault ? loser.note("shadowed", message) : loser.warning("shadowed", message));
        }
    }
}
