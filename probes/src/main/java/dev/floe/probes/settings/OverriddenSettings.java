package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the settings that lose to another one with a different value, in every launch. */
final class OverriddenSettings {
    private OverriddenSettings() {}

    static List<Finding> find(List<EffectiveSettings> launches) {
        Map<Assignment, Finding> losers = new LinkedHashMap<>();
        Set<Assignment> winners = new HashSet<>();
        for (EffectiveSettings settings : launches) {
            for (List<Assignment> rivals : settings.rivals()) {
                winners.add(rivals.getLast());
                compete(rivals, settings.launch.uncertain(), losers);
            }
        }
        losers.keySet().removeAll(winners);
        launches.forEach(settings -> settings.winners().forEach(specific -> narrow(specific, settings, losers)));
        return List.copyOf(losers.values());
    }

    private static void narrow(Assignment specific, EffectiveSettings settings, Map<Assignment, Finding> losers) {
        String message = "For one transport it is shadowed by " + specific.written() + " (" + specific.place() + ").";
        settings.rules(specific.product()).generalNames(specific.name()).stream()
                .flatMap(name -> settings.get(name).stream())
                .forEach(general -> losers.putIfAbsent(general, general.note(Check.SHADOWED, message)));
    }

    private static void compete(List<Assignment> rivals, Set<Assignment> uncertain, Map<Assignment, Finding> losers) {
        Assignment winner = rivals.getLast();
        String value = winner.value();
        // A value that is only known at run time is often built from the one that it replaces.
        if (value == null || uncertain.contains(winner)) return;
        String message = "It is shadowed by " + winner.cited() + ".";
        boolean winnerIsScripts = !winner.layer().isFile() && winner.layer() != Layer.ENVIRONMENT;
        for (Assignment loser : rivals) {
            if (value.equals(loser.value()) || uncertain.contains(loser)) continue;
            boolean inherited = loser.layer() == Layer.ENVIRONMENT;
            if (inherited && loser.written().equals(winner.written())) continue;
            boolean meantAsDefault = loser.layer() == Layer.SYSTEM_FILE
                    || (winnerIsScripts && (inherited || loser.layer().isFile()));
            losers.putIfAbsent(
                    loser,
                    meantAsDefault ? loser.note(Check.SHADOWED, message) : loser.warning(Check.SHADOWED, message));
        }
    }
}
