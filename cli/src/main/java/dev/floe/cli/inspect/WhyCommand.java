package dev.floe.cli.inspect;

import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.Finding;
import dev.floe.probes.diagnosis.Stall;
import dev.floe.probes.diagnosis.Verdict;
import dev.floe.probes.process.Target;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe why}. */
@Command(
        name = "why",
        description = "Say why a job is stuck. The status is 0 if it is healthy or merely waiting, and otherwise 1.",
        footer = "%nAn MPI job that is not watched is read with gdb, which stops each rank for a moment.")
public final class WhyCommand extends QueryCommand {
    private static final Columns<Stall> WAITS = new Columns<Stall>()
            .json("rank", Stall::rank)
            .json("peer", stall -> stall.peer().orElse(-1))
            .json("call", stall -> stall.waiting().call())
            .json("awaits", Stall::awaited)
            .json("site", stall -> stall.waiting().site())
            .json("ageMillis", Stall::millis);

    private record Result(String job, Verdict verdict, List<Finding> findings, List<Map<String, Object>> waits) {
        Result(Diagnosis diagnosis) {
            this(diagnosis.job().name(), diagnosis.verdict(), diagnosis.findings(), WAITS.json(diagnosis.stalls()));
        }
    }

    @Parameters(arity = "0..1", paramLabel = "TARGET", description = TargetOptions.HELP)
    @Nullable
    String name;

    @Option(
            names = {"-a", "--all"},
            description = "Show all the evidence, however many ranks there are.")
    boolean all;

    @Mixin
    TargetOptions targets = new TargetOptions();

    /** Runs it where no parser has been set up. */
    public static int withoutOptions(@Nullable String target, PrintWriter out) {
        WhyCommand command = new WhyCommand();
        command.name = target;
        return command.run(out);
    }

    @Override
    public Integer call() {
        return run(out());
    }

    private int run(PrintWriter out) {
        try (Target target = targets.openActivity(name)) {
            Diagnosis diagnosis = Diagnosis.observe(target);
            if (json) Json.print(out, new Result(diagnosis));
            else WhyReport.print(toPrint(diagnosis), all, out);
            if (diagnosis.isBlind()) return BAD_INPUT;
            return diagnosis.verdict().isProblem() ? PROBLEM_FOUND : FINE;
        } catch (InterruptedException e) {
            throw new FloeException("interrupted", e);
        }
    }

    // The findings on an unwatched job already tell every wait, with the ranks grouped.
    private static Diagnosis toPrint(Diagnosis diagnosis) {
        if (!diagnosis.job().isUnwatched()) return diagnosis;
        return new Diagnosis(diagnosis.job(), diagnosis.verdict(), diagnosis.findings(), List.of());
    }
}
