package dev.floe.cli.launch;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Shell;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code floe run}. */
@Command(
        name = "run",
        description = "Start a job's ranks on this host, and exit as the first that failed did.",
        customSynopsis = {
            "floe run -n N [OPTION...] App.java [ARG...]",
            "       floe run -n N [OPTION...] -jar FILE [ARG...]",
            "       floe run -n N [OPTION...] -cp PATH CLASS [ARG...]"
        },
        preprocessor = RankOptions.LikeJava.class)
public final class RunCommand extends FloeCommand {
    enum Binding {
        NONE,
        CORE
    }

    @Option(
            names = {"-n", "-np", "--ranks"},
            paramLabel = "N",
            description = "How many ranks to start. By default, 1.")
    int ranks = 1;

    @Mixin
    RankOptions options;

    @Option(names = "--bind", paramLabel = "core|none", description = "Give each rank a core of its own, in turn.")
    Binding binding = Binding.NONE;

    @Option(
            names = {"-l", "--label", "--tag-output"},
            description = "Begin each line of output with its rank.")
    boolean label;

    @Option(names = "--keep-going", description = "Leave the other ranks running when one fails.")
    boolean keepGoing;

    @Option(
            names = "--grace",
            paramLabel = "TIME",
            defaultValue = JobPlan.DEFAULT_GRACE,
            description = "How long ranks get to end after a failure or a signal. By default, ${DEFAULT-VALUE}.")
    Duration grace;

    @Option(
            names = "--hang-timeout",
            paramLabel = "TIME",
            description = "When the job has hung for so long, print what 'floe why' would and fail.")
    @Nullable
    Duration hangTimeout;

    @Override
    public Integer call() throws IOException {
        JobPlan plan = options.plan(ranks).bindToCores(binding == Binding.CORE);
        if (hangTimeout != null && !hangTimeout.isPositive())
            throw new FloeException("--hang-timeout must be more than 0");
        plan.hangTimeout = hangTimeout;
        plan.grace = grace;
        plan.labelsOutput = label;
        plan.keepsGoing = keepGoing;
        plan.readsInput = true;
        plan.diagnosesFailure = true;
        if (options.printFlags) {
            out().println(Shell.join(new RankCommand(plan).jvmOptions()));
            return FINE;
        }
        try (LocalJob job = LocalJob.start(plan, out(), err())) {
            return job.await();
        }
    }
}
