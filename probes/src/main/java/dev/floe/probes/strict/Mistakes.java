package dev.floe.probes.strict;

import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallSite;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Collects mistakes. One that recurs at the same places, in whichever ranks, is only counted. */
final class Mistakes {
    static final int MAX_MISTAKES = 1000;
    private static final int MAX_EVIDENCE = 12;

    private record Key(Rule rule, boolean isError, Set<String> sites) {}

    private static final class Entry {
        final List<String> sites;
        final List<String> text;
        final Set<Integer> ranks = new TreeSet<>();
        long times;

        Entry(List<String> sites, List<String> text) {
            this.sites = sites;
            this.text = text;
        }
    }

    private final Map<Key, Entry> entries = new LinkedHashMap<>();
    private boolean isFull;

    /** @param text gives the summary, and then the evidence */
    void error(Rule rule, List<Call> calls, Supplier<List<String>> text) {
        add(
                rule,
                true,
                calls.stream().map(Call::site).toList(),
                calls.stream().map(Call::rank).toList(),
                text);
    }

    void add(Rule rule, boolean isError, List<CallSite> sites, List<Integer> ranks, Supplier<List<String>> text) {
        Key key = new Key(rule, isError, sites.stream().map(CallSite::toString).collect(Collectors.toSet()));
        Entry entry = entries.get(key);
        if (entry == null) {
            // Warnings must not take the room of errors.
            if (entries.size() >= (isError ? MAX_MISTAKES : MAX_MISTAKES / 2)) {
                isFull = true;
                return;
            }
            entry = new Entry(
                    sites.stream()
                            .map(CallSite::location)
                            .filter(place -> !place.isEmpty())
                            .distinct()
                            .toList(),
                    text.get());
            entries.put(key, entry);
        }
        entry.ranks.addAll(ranks);
        entry.times++;
    }

    boolean isFull() {
        return isFull;
    }

    /** Errors first. */
    List<Mistake> list() {
        List<Mistake> list = new ArrayList<>();
        entries.forEach((key, entry) -> {
            List<String> evidence =
                    new ArrayList<>(entry.text.subList(1, Math.min(entry.text.size(), 1 + MAX_EVIDENCE)));
            int more = entry.text.size() - 1 - evidence.size();
            if (more > 0) evidence.add("and " + more + " more");
            list.add(new Mistake(
                    key.rule,
                    key.isError,
                    entry.sites,
                    entry.text.getFirst(),
                    evidence,
                    List.copyOf(entry.ranks),
                    entry.times));
        });
        list.sort(Comparator.comparing(mistake -> !mistake.isError()));
        return list;
    }
}
