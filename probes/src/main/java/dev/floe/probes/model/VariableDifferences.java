package dev.floe.probes.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The variables whose values differ between the ranks of a job. */
public final class VariableDifferences {
    /** The sources that a watched rank's state file has in full, so that a rank without the variable has not set it. */
    private static final Set<String> RECORDED = Set.of(NativeSettings.ENVIRONMENT, "api", "set");

    private static final Pattern MICROSECONDS = Pattern.compile("(\\d+\\.\\d+)us");

    private final JobState job;
    private final boolean onlySettings;
    private @Nullable Set<String> differing;

    /** A variable in one rank. */
    public record Value(String name, String value, String source, String origin) {}

    public VariableDifferences(JobState job) {
        this.job = job;
        // A library spells a value in its own way, so its list cannot be held against another rank's environment.
        onlySettings = job.isNative() && !job.processes().stream().allMatch(ProcessState::listsVariables);
    }

    private Set<String> compare() {
        Set<String> names = new TreeSet<>();
        Map<String, VariableState> first = new HashMap<>();
        Map<String, Integer> holders = new HashMap<>();
        Set<String> recorded = new TreeSet<>();
        for (ProcessState process : job.processes()) {
            for (VariableState variable : variables(process)) {
                if (variable.source().equals(NativeSettings.LAUNCHER)) continue;
                VariableState known = first.putIfAbsent(variable.name(), variable);
                if (known != null && !isSame(known, variable)) names.add(variable.name());
                holders.merge(variable.name(), 1, Integer::sum);
                if (job.isNative() && RECORDED.contains(variable.source())) recorded.add(variable.name());
            }
        }
        long started = job.processes().stream().filter(this::takesPart).count();
        recorded.stream()
                .filter(name -> holders.getOrDefault(name, 0) < started)
                .forEach(names::add);
        return names;
    }

    // UCX keeps a time in cycles, and prints it by the clock rate that each process has measured.
    private static boolean isSame(VariableState one, VariableState other) {
        Matcher first = MICROSECONDS.matcher(one.value());
        Matcher second = MICROSECONDS.matcher(other.value());
        if (!first.matches() || !second.matches()) return one.value().equals(other.value());
        // One default overflows its field, which magnifies any error in that rate.
        if (one.source().equals(NativeSettings.DEFAULT) && other.source().equals(NativeSettings.DEFAULT)) return true;
        double time = Double.parseDouble(first.group(1));
        return Math.abs(time - Double.parseDouble(second.group(1))) <= time / 1000;
    }

    // A rank records its environment at the end of MPI_Init.
    private boolean takesPart(ProcessState process) {
        return !job.isNative() || process.libraries().isPresent();
    }

    private List<VariableState> variables(ProcessState process) {
        if (!takesPart(process)) return List.of();
        return onlySettings ? process.settings() : process.variables();
    }

    /** Those variables in one of the ranks. */
    public List<Value> in(ProcessState process) {
        if (differing == null) differing = compare();
        Set<String> names = differing;
        if (names.isEmpty() || !takesPart(process)) return List.of();
        Map<String, VariableState> own = new HashMap<>();
        variables(process).forEach(variable -> own.put(variable.name(), variable));
        List<Value> values = new ArrayList<>();
        for (String name : names) {
            VariableState variable = own.get(name);
            values.add(
                    variable == null
                            ? new Value(name, "", "unset", "not set")
                            : new Value(name, variable.value(), variable.source(), variable.origin()));
        }
        return values;
    }
}
