package dev.floe.cli.interactive;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.library.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Finds the words that could come next, for the shell, bash and zsh alike. None means a file name. */
final class Completion {
    private final Map<String, CommandLine> commands;
    private final LiveNames names;

    Completion(CommandLine root, LiveNames names) {
        commands = root.getSubcommands();
        this.names = names;
    }

    List<Suggestion> of(List<String> before, String typed) {
        Map<String, Suggestion> byWord = new LinkedHashMap<>();
        try {
            for (Suggestion each : candidates(before, typed)) {
                boolean printable = Text.printable(each.word()).equals(each.word());
                if (printable && !each.word().isEmpty() && each.word().startsWith(typed)) {
                    byWord.putIfAbsent(each.word(), each);
                }
            }
        } catch (FloeException unreadable) {
            // The command itself will say what is wrong.
            return List.of();
        }
        return List.copyOf(byWord.values());
    }

    private List<Suggestion> candidates(List<String> before, String typed) {
        if (before.isEmpty()) return commandNames();
        CommandLine command = commands.get(before.getFirst());
        if (command == null) return List.of();
        CommandSpec spec = command.getCommandSpec();
        if (typed.matches("--[\\w-]+=.*")) {
            String option = typed.substring(0, typed.indexOf('='));
            List<String> longer =
                    Stream.concat(before.stream(), Stream.of(option)).toList();
            return candidates(longer, typed.substring(option.length() + 1)).stream()
                    .map(value -> value.after(option + "="))
                    .toList();
        }
        Typed line = Typed.read(spec, before.subList(1, before.size()));
        LiveNames live = line.value("--state-dir").isEmpty() ? names : names.in(line.value("--state-dir"));
        if (spec.userObject() instanceof ShellCommands.Watch
                && !line.positionals().isEmpty()) return candidates(line.positionals(), typed);
        OptionSpec open = line.open();
        if (open != null) return optionValues(open, line, live, typed);
        if (typed.startsWith("-")) return optionNames(spec);
        return positionals(spec, line, live, typed);
    }

    private List<Suggestion> commandNames() {
        return commands.entrySet().stream()
                .map(each -> new Suggestion(
                        each.getKey(),
                        String.join(
                                " ",
                                each.getValue().getCommandSpec().usageMessage().description())))
                .toList();
    }

    private static List<Suggestion> optionNames(CommandSpec spec) {
        return spec.options().stream()
                .filter(option -> !option.hidden())
                .map(option -> new Suggestion(option.longestName(), String.join(" ", option.description())))
                .toList();
    }

    private static List<Suggestion> optionValues(OptionSpec option, Typed line, LiveNames live, String typed) {
        List<String> earlier = line.values().getOrDefault(option.longestName(), List.of());
        Supplier<Stream<Parameter>> catalog = () -> live.catalog(line.value("--of"), line.value("--prefix")).stream();
        List<String> words = line.positionals();
        return switch (option.longestName()) {
            case "--mca" -> earlier.isEmpty() ? variables(catalog.get()) : live.values(earlier.getFirst(), typed);
            case "--on-error" -> live.values("fault_action", typed);
            case "--search" -> variables(catalog.get());
            case "--params" ->
                catalog.get()
                        .map(variable -> Suggestion.of(variable.framework()))
                        .toList();
            case "--peer" -> live.ranks(words.isEmpty() ? "" : words.getFirst());
            case "--name" ->
                option.command().name().equals("inspect") && !words.isEmpty()
                        ? live.rows(words.size() > 1 ? words.getFirst() : "", words.getLast())
                        : List.of();
            default -> declared(option);
        };
    }

    private static List<Suggestion> variables(Stream<Parameter> catalog) {
        return catalog.filter(variable -> !variable.hidden())
                .map(variable -> new Suggestion(variable.name(), variable.help()))
                .toList();
    }

    private List<Suggestion> positionals(CommandSpec spec, Typed line, LiveNames live, String typed) {
        List<String> words = line.positionals();
        if (spec.name().equals("set")) return setting(words, live, typed);
        List<Suggestion> found = new ArrayList<>();
        for (PositionalParamSpec parameter : spec.positionalParameters()) {
            boolean sectionForCurrentTarget =
                    words.isEmpty() && parameter.paramLabel().equals("SECTION");
            if (!parameter.index().contains(words.size()) && !sectionForCurrentTarget) continue;
            switch (parameter.paramLabel()) {
                case "TARGET" -> found.addAll(live.targets(typed));
                case "COMMAND" -> found.addAll(commandNames());
                default -> found.addAll(declared(parameter));
            }
        }
        return found;
    }

    /** Completes {@code [TARGET] NAME VALUE}. */
    private static List<Suggestion> setting(List<String> words, LiveNames live, String typed) {
        if (words.isEmpty()) {
            return Stream.concat(live.targets(typed).stream(), live.writableVariables("").stream())
                    .toList();
        }
        List<Suggestion> variables = words.size() == 1 ? live.writableVariables(words.getFirst()) : List.of();
        return variables.isEmpty() && words.size() < 3 ? live.values(words.getLast(), typed) : variables;
    }

    private static List<Suggestion> declared(ArgSpec argument) {
        List<Suggestion> found = new ArrayList<>();
        Iterable<String> candidates = argument.completionCandidates();
        if (candidates == null) return found;
        candidates.forEach(word -> found.add(Suggestion.of(word.toLowerCase(Locale.ROOT))));
        return found;
    }

    /**
     * The arguments so far.
     *
     * @param values those of the last use of each option, by its longest name
     * @param open the option that still lacks a value
     */
    private record Typed(
            List<String> positionals,
            Map<String, List<String>> values,
            @Nullable OptionSpec open) {
        static Typed read(CommandSpec spec, List<String> arguments) {
            List<String> positionals = new ArrayList<>();
            Map<String, List<String>> values = new HashMap<>();
            List<String> taken = new ArrayList<>();
            OptionSpec open = null;
            for (String word : arguments) {
                String[] parts = word.split("=", 2);
                boolean optionsEnded = spec.parser().stopAtPositional() && !positionals.isEmpty();
                OptionSpec option = optionsEnded ? null : spec.optionsMap().get(parts[0]);
                if (open != null) {
                    taken.add(word);
                } else if (option != null) {
                    open = option;
                    taken = new ArrayList<>(Arrays.asList(parts).subList(1, parts.length));
                    values.put(option.longestName(), taken);
                } else if (optionsEnded || !word.startsWith("-")) {
                    positionals.add(word);
                }
                if (open != null && taken.size() >= open.arity().min()) open = null;
            }
            return new Typed(positionals, values, open);
        }

        String value(String option) {
            return String.join("", values.getOrDefault(option, List.of()));
        }
    }
}
