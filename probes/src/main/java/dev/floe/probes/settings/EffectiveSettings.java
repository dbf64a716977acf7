package dev.floe.probes.settings;

import dev.floe.probes.library.Parameter;
import dev.floe.probes.settings.Assignment.Layer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The settings that one launch ends up with, each variable once. Variables are asked for by their environment names. */
final class EffectiveSettings {
    final Launch launch;

    private final Function<Product, Rules> rules;
    private final Map<String, List<Assignment>> rivals = new LinkedHashMap<>();

    private EffectiveSettings(List<Assignment> ambient, Launch launch, Function<Product, Rules> rules) {
        this.launch = launch;
        this.rules = rules;
        // The sort is stable, so within one layer the later setting wins.
        Stream.concat(ambient.stream(), launch.settings().stream())
                .filter(assignment -> !Checker.isLeftAlone(assignment))
                .sorted(Comparator.comparingInt((Assignment rival) ->
                                rules.apply(rival.product()).strength(rival.name()))
                        .thenComparing(Assignment::layer))
                .forEach(assignment -> rivals.computeIfAbsent(
                                key(assignment.product(), assignment.name()), _ -> new ArrayList<>())
                        .add(assignment));
    }

    /** Parameter files that the user names for one product are alternatives, so each is taken without the others. */
    static List<EffectiveSettings> of(Assignments gathered, Function<Product, Rules> rules) {
        Set<List<Assignment>> alternatives = new LinkedHashSet<>();
        for (Assignment named : gathered.ambient) {
            if (named.layer() != Layer.NAMED_FILE) continue;
            alternatives.add(gathered.ambient.stream()
                    .filter(other -> other.layer() != Layer.NAMED_FILE
                            || other.product() != named.product()
                            || other.place().source().equals(named.place().source()))
                    .toList());
        }
        if (alternatives.isEmpty()) alternatives.add(gathered.ambient);
        return alternatives.stream()
                .flatMap(ambient ->
                        gathered.launches().stream().map(launch -> new EffectiveSettings(ambient, launch, rules)))
                .toList();
    }

    private String key(Product product, String name) {
        return product + " " + rules.apply(product).variable(name);
    }

    /** For each variable its settings, with the winner last. */
    Collection<List<Assignment>> rivals() {
        return rivals.values();
    }

    Stream<Assignment> winners() {
        return rivals.values().stream().map(this::winner);
    }

    /** The first of these variables that is set. Its value is null if it is not certain. */
    Optional<Assignment> get(String... variables) {
        for (String variable : variables) {
            Product product = Product.reading(variable).orElseThrow();
            List<Assignment> set = rivals.get(key(product, nameIn(product, variable)));
            if (set != null) return Optional.of(winner(set));
        }
        return Optional.empty();
    }

    /** The setting of a variable that a rule has already found to be set. */
    Assignment require(String variable) {
        return get(variable).orElseThrow();
    }

    private Assignment winner(List<Assignment> set) {
        Assignment winner = set.getLast();
        return launch.uncertain().contains(winner) ? winner.withValue(null) : winner;
    }

    /** The value that is set, or else the installed library's default. Empty if neither is known. */
    Optional<String> value(String... variables) {
        Optional<Assignment> set = get(variables);
        if (set.isPresent()) return Optional.ofNullable(set.get().value());
        return listed(variables[0]).map(Parameter::value);
    }

    /** What a list of names allows. Empty if that is not known. */
    Optional<NameList> list(String variable) {
        Optional<Assignment> set = get(variable);
        if (set.isEmpty()) return Optional.of(NameList.ALL);
        return Optional.ofNullable(set.get().value())
                // A list that is malformed has a finding of its own.
                .filter(text -> text.matches("\\^*[\\w,;:.\\\\-]*"))
                .map(text -> text.equals("all") ? NameList.ALL : NameList.parse(text));
    }

    /** Whether a list is known to allow the name. */
    boolean allows(String variable, String name) {
        return listIs(variable, list -> list.allows(name));
    }

    /** Whether a list is known to leave the name out. */
    boolean leavesOut(String variable, String name) {
        return listIs(variable, list -> !list.allows(name));
    }

    /** Whether a list is known to allow nothing but some of these. */
    boolean isWithin(String variable, String... names) {
        return listIs(variable, list -> list.isWithin(names));
    }

    boolean listIs(String variable, Predicate<NameList> condition) {
        return list(variable).filter(condition).isPresent();
    }

    boolean isOn(String variable) {
        return get(variable)
                .map(Assignment::value)
                .filter(value -> !isOff(value))
                .isPresent();
    }

    static boolean isOff(String value) {
        return value.matches("(?i)|0|f|false|n|no|off|disabled|ignore|none");
    }

    Optional<Parameter> listed(String variable) {
        Product product = Product.reading(variable).orElseThrow();
        return rules(product).listed(nameIn(product, variable));
    }

    Rules rules(Product product) {
        return rules.apply(product);
    }

    /** The release that the job will run with. */
    Release release(Product product) {
        Optional<Release> loaded = product == Product.OMPI ? launch.shape().openMpi() : Optional.empty();
        return loaded.orElseGet(() -> rules(product).release());
    }

    private static String nameIn(Product product, String variable) {
        return variable.substring(product.mcaPrefix().length());
    }
}
