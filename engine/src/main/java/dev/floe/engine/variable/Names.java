package dev.floe.engine.variable;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a user probably meant. */
public final class Names {
    private static final int SHORTEST_TELLING_PART = 4;

    private Names() {}

    /** Gives the known name that is a few slips of the hand away, or else the shortest that contains the typed one. */
    public static Optional<String> nearest(String typed, Collection<String> known) {
        String wanted = typed.toLowerCase(Locale.ROOT);
        int bestDistance = Math.max(1, Math.min(wanted.length() / 3, 5)) + 1;
        String best = null;
        String containing = null;
        for (String name : known) {
            String candidate = name.toLowerCase(Locale.ROOT);
            if (Math.abs(candidate.length() - wanted.length()) < bestDistance) {
                int distance = distance(wanted, candidate);
                if (distance < bestDistance) {
                    bestDistance = distance;
                    best = name;
                }
            }
            boolean contains = wanted.length() >= SHORTEST_TELLING_PART && candidate.contains(wanted);
            if (contains && (containing == null || name.length() < containing.length())) containing = name;
        }
        return Optional.ofNullable(best != null ? best : containing);
    }

    /** Gives {@code " Did you mean NAME?"} to end a message with, or nothing. */
    public static String suggestion(String typed, Collection<String> known) {
        Optional<String> nearest = nearest(typed, known);
        return nearest.isPresent() ? " Did you mean " + nearest.get() + "?" : "";
    }

    /** Counts insertions, deletions, replacements and swaps of neighbours. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) cost[i][0] = i;
        for (int j = 0; j <= b.length(); j++) cost[0][j] = j;
        for (int i = 1; i <= a.length(); i++) {
            for (int j = 1; j <= b.length(); j++) {
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
