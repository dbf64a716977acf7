package dev.floe.cli.info;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.variable.Names;
import dev.floe.probes.library.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which variables to list, and how: {@code ucx_info}'s options and {@code ompi_info}'s. */
final class VariableOptions {
    @Option(names = "-c", description = "Show the configuration, in the form of a parameter file.")
    boolean configuration;

    @Option(names = "-C", description = "Comment out the values that are defaults.")
    boolean commentDefaults;

    @Option(names = "-f", description = "Show each variable with its documentation.")
    boolean documented;

    @Option(names = "-a", description = "Show hidden variables too.")
    boolean hidden;

    @Option(
            names = {"-F", "--search"},
            paramLabel = "TEXT",
            description = "Show only variables whose name contains TEXT, in any case.")
    @Nullable
    String filter;

    @Option(
            names = {"--param", "--params"},
            arity = "1..2",
            paramLabel = "FRAMEWORK [COMPONENT]",
            hideParamSyntax = true,
            description = "Describe the variables of a framework and of its components (a,b). Either may be 'all'.")
    List<String> param = new ArrayList<>();

    @Option(
            names = {"-l", "--level"},
            paramLabel = "N",
            description = "Show variables up to level N: 1-3 users, 4-6 tuners, 7-9 developers. --param starts at 1.")
    @Nullable
    Integer level;

    boolean asksForConfiguration() {
        return configuration || commentDefaults || documented;
    }

    boolean asksForAny() {
        return asksForConfiguration() || hidden || filter != null || level != null || !param.isEmpty();
    }

    void validate() {
        if (level != null && (level < 1 || level > 9)) throw new FloeException("--level takes 1 to 9, not " + level);
        if (param.size() > 2)
            throw new FloeException("give --param once; it takes lists, as in --param transport shm,tcp");
    }

    int highestLevel(boolean everything) {
        return level != null ? level : param.isEmpty() || everything ? 9 : 1;
    }

    boolean matches(String name) {
        return filter == null || Parameter.contains(name, filter);
    }

    /** Whether the framework and the search leave any of these. */
    boolean findsAny(List<Parameter> all) {
        try {
            return !select(all, true).isEmpty();
        } catch (FloeException noSuchFramework) {
            return false;
        }
    }

    /** The variables that were asked for, of any level. */
    List<Parameter> select(List<Parameter> all, boolean everything) {
        List<Parameter> selected = all;
        if (!param.isEmpty()) selected = narrow(selected, "framework", param.getFirst(), Parameter::framework);
        if (param.size() > 1) selected = narrow(selected, "component", param.get(1), Parameter::component);
        return selected.stream()
                .filter(variable -> (hidden || everything || !variable.hidden()) && matches(variable.name()))
                .toList();
    }

    private static List<Parameter> narrow(
            List<Parameter> variables, String noun, String list, Function<Parameter, String> part) {
        if (list.equalsIgnoreCase("all")) return variables;
        List<String> known = variables.stream().map(part).distinct().sorted().toList();
        List<String> wanted = List.of(list.split(","));
        for (String name : wanted) {
            if (known.stream().anyMatch(name::equalsIgnoreCase)) continue;
            throw new FloeException("no " + noun + " '" + name + "' has variables. These do: "
                    + String.join(", ", known) + "." + Names.suggestion(name, known));
        }
        return variables.stream()
                .filter(variable -> wanted.stream().anyMatch(part.apply(variable)::equalsIgnoreCase))
                .toList();
    }
}
