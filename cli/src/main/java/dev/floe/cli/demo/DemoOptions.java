package dev.floe.cli.demo;

import dev.floe.cli.launch.JobPlan;
import dev.floe.cli.launch.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the user may change about any demo's job. */
final class DemoOptions {
    @Option(
            names = "--on-error",
            paramLabel = "LIST",
            description = "What a rank does at a fault: backtrace, snapshot, freeze, debug. Sets fault_action.")
    @Nullable
    String onError;

    @Option(
            names = "--freeze-on",
            paramLabel = "CLASS",
            split = ",",
            description = "Freeze where an exception of this class arises, with its frames intact.")
    List<String> freezeOn = new ArrayList<>();

    @Option(
            names = "--mca",
            arity = "2",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            description = "Set a variable in every rank, over the demo's own setting.")
    List<String> settings = new ArrayList<>();

    @Option(
            names = "--record",
            paramLabel = "DIR",
            description = "Record each rank with JFR into this folder, for 'floe report'.")
    @Nullable
    Path record;

    JobPlan plan(Program program, int ranks, List<String> own) {
        JobPlan plan = new JobPlan(program, ranks).freezeOn(freezeOn);
        over(own).forEach(plan::set);
        return record == null ? plan : plan.record(record);
    }

    /** The user's settings over a demo's own, which are names and values in turn. */
    Map<String, String> over(List<String> own) {
        Map<String, String> all = new LinkedHashMap<>();
        for (List<String> pairs : List.of(own, settings)) {
            for (int i = 0; i < pairs.size(); i += 2) all.put(pairs.get(i), pairs.get(i + 1));
        }
        if (onError != null) all.put("fault_action", onError);
        return all;
    }
}
