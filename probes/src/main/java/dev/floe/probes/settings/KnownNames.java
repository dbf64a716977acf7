package dev.floe.probes.settings;

import dev.floe.engine.variable.Names;
import dev.floe.probes.library.OwnCatalog;
import dev.floe.probes.os.OwnFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The variables of a product's other builds and releases, so that a name is not wrong because this host lacks it.
 *
 * <p>Each line of a {@code .names} resource is a shared beginning, a colon, and the endings. An ending with a star
 * stands for a family whose list is not complete, such as a vendor's.
 */
final class KnownNames {
    private static final Map<Product, KnownNames> LOADED = new ConcurrentHashMap<>();
    private static final Pattern INFLECTION = Pattern.compile("e?[sd]");

    private final Set<String> names = new LinkedHashSet<>();
    private final List<String> families = new ArrayList<>();
    private final Set<String> vocabulary = new HashSet<>();

    private KnownNames(Product product) {
        if (product == Product.FLOE) {
            OwnCatalog.registry().variables().forEach(variable -> names.add(variable.name()));
        } else {
            OwnFiles.resource(KnownNames.class, product.name().toLowerCase(Locale.ROOT) + ".names")
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .forEach(this::readLine);
        }
        names.forEach(name -> vocabulary.addAll(words(name)));
    }

    static KnownNames of(Product product) {
        return LOADED.computeIfAbsent(product, KnownNames::new);
    }

    private void readLine(String line) {
        String[] parts = line.split(": ", 2);
        for (String ending : List.of(parts[1].split(" "))) {
            if (ending.endsWith("*")) families.add(parts[0] + ending.replace("*", ""));
            else names.add(parts[0] + ending);
        }
    }

    Set<String> all() {
        return Collections.unmodifiableSet(names);
    }

    boolean has(String name) {
        return names.contains(name);
    }

    boolean hasFamilyOf(String name) {
        return families.stream().anyMatch(name::startsWith);
    }

    /**
     * The name of which this one is surely a misspelling. Real names are often one letter apart, as with RX and TX, so
     * a changed word counts only if no variable has it.
     */
    Optional<String> misspelt(String name, Collection<String> installed) {
        if (has(name) || installed.contains(name)) return Optional.empty();
        List<String> typed = words(name);
        return Stream.concat(installed.stream(), names.stream())
                .filter(known -> Math.abs(known.length() - name.length()) <= 3 && isSlip(typed, words(known)))
                .findFirst();
    }

    private boolean isSlip(List<String> typed, List<String> known) {
        if (String.join("", typed).equals(String.join("", known))) return true;
        if (typed.size() != known.size()) return false;
        if (typed.containsAll(known) && known.containsAll(typed)) return true;
        int[] changed = IntStream.range(0, typed.size())
                .filter(i -> !typed.get(i).equals(known.get(i)))
                .toArray();
        if (changed.length != 1) return false;
        String word = typed.get(changed[0]);
        String meant = known.get(changed[0]);
        if (isInflected(word, meant) || isInflected(meant, word)) return true;
        return !vocabulary.contains(word)
                && !word.replaceAll("\\d", "").equals(meant.replaceAll("\\d", ""))
                && isNear(word, meant);
    }

    /** Whether one word is a few keystrokes from another. */
    static boolean isNear(String word, String meant) {
        return word.length() > 2
                && Math.abs(word.length() - meant.length()) <= (meant.length() < 6 ? 1 : 2)
                && Names.nearest(word, List.of(meant)).isPresent();
    }

    private static boolean isInflected(String word, String stem) {
        return stem.length() > 3
                && word.startsWith(stem)
                && INFLECTION.matcher(word.substring(stem.length())).matches();
    }

    private static List<String> words(String name) {
        return List.of(name.toLowerCase(Locale.ROOT).replace('-', '_').split("_"));
    }
}
