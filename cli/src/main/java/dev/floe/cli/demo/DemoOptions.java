package dev.floe.cli.demo;

import dev.floe.cli.launch.JobPlan;
import dev.floe.cli.launch.Program;
import java.util.ArrayList;
import java.util.List;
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

    /** The demo's own settings are names and values in turn. */
    JobPlan plan(Program program, int ranks, List<String> own) {
        JobPlan plan = new JobPlan(program, ranks).freezeOn(freezeOn);
        for (List<String> pairs : List.of(own, settings)) {
            for (int i = 0; i < pairs.size(); i += 2) plan.set(pairs.get(i), pairs.get(i + 1));
        }
        if (onError != null) plan.set("fault_action", onError);
        return plan;
    }
}
