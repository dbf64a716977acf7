package dev.floe.cli.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that set up the engine in each rank, whatever the program is. */
public final class SetupOptions {
    @Option(
            names = "--mca",
            arity = "2",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            description = "Set a variable in every rank. 'floe info -c' lists them.")
    private List<String> namesAndValues = new ArrayList<>();

    @Option(
            names = "--on-error",
            paramLabel = "LIST",
            description = "What a rank does at a fault: backtrace, snapshot, freeze, debug. Sets fault_action.")
    public @Nullable String onError;

    @Option(
            names = "--freeze-on",
            paramLabel = "CLASS",
            split = ",",
            description = "Freeze where an exception of this class or a subclass arises, with its frames intact.")
    private List<String> freezeOn = new ArrayList<>();

    @Option(
            names = "--record",
            paramLabel = "DIR",
            description = "Record each rank with JFR into this folder, for 'floe report'.")
    public @Nullable Path record;

    /** The variables that the user chose, in the order in which they were last given. */
    public Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.size(); i += 2) {
            settings.remove(namesAndValues.get(i));
            settings.put(namesAndValues.get(i), namesAndValues.get(i + 1));
        }
        if (onError != null) settings.put("fault_action", onError);
        return settings;
    }

    /** What the user chose replaces what the plan had. */
    public JobPlan applyTo(JobPlan plan) {
        settings().forEach(plan::set);
        plan.freezeOn.addAll(freezeOn);
        return record == null ? plan : plan.record(record);
    }
}
