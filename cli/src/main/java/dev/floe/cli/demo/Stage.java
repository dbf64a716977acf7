package dev.floe.cli.demo;

import dev.floe.cli.Commands;
import dev.floe.cli.kit.Style;
import dev.floe.cli.launch.JobPlan;
import dev.floe.cli.launch.LocalJob;
import dev.floe.probes.model.JobState;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A demo's running job, and the commands that are shown on it. Closing kills what still runs. */
final class Stage implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);

    private final String name;
    private final LocalJob job;
    private final PrintWriter out;
    private final PrintWriter err;

    Stage(String name, JobPlan plan, PrintWriter out, PrintWriter err) throws IOException {
        this.name = name;
        this.out = out;
        this.err = err;
        out.flush();
        job = LocalJob.start(plan.name(name), out, err);
    }

    /** Waits until the job's state meets a condition. It gives false if the job ends first. */
    boolean reaches(Predicate<JobState> condition) {
        LocalSource source = LocalSource.standard();
        while (!job.endsWithin(POLL)) {
            for (JobState state : source.read(Detail.FULL, job.id()).jobs()) {
                if (state.id().equals(job.id()) && state.missingRanks().isEmpty() && condition.test(state)) return true;
            }
        }
        return false;
    }

    /** Prints a command as the user would type it, and runs it. The rank is empty, or such as {@code :1}. */
    void show(String command, String rank, String... rest) {
        out.println("\n"
                + Style.ACCENT.of(("$ floe " + command + " " + name + rank + " " + String.join(" ", rest)).strip()));
        run(command, rank, rest);
    }

    /** Runs a command on the job. It goes by the job's id, since another demo may have the same name. */
    int run(String command, String rank, String... rest) {
        List<String> words = new ArrayList<>(List.of(command, job.id() + rank));
        words.addAll(List.of(rest));
        String[] arguments = words.toArray(String[]::new);
        out.flush();
        int status = Commands.toRun(arguments).setOut(out).setErr(err).execute(arguments);
        out.flush();
        return status;
    }

    int await() {
        return job.await();
    }

    @Override
    public void close() {
        job.close();
    }
}
