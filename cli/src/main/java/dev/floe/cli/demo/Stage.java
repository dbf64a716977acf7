package dev.floe.cli.demo;

import dev.floe.cli.kit.CommandSet;
import dev.floe.cli.kit.Style;
import dev.floe.cli.launch.JobPlan;
import dev.floe.cli.launch.LocalJob;
import dev.floe.probes.model.JobState;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A demo's running job, and the commands that are shown on it. Closing kills what still runs. */
final class Stage implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);

    private final CommandSet commands;
    private final String name;
    private final LocalJob job;
    private final PrintWriter out;
    private final PrintWriter err;

    Stage(CommandSet commands, String name, JobPlan plan, PrintWriter out, PrintWriter err) throws IOException {
        this.commands = commands;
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
            Optional<JobState> state = source.read(Detail.FULL, job.id()).job(job.id());
            if (state.filter(all -> all.missingRanks().isEmpty())
                    .filter(condition)
                    .isPresent()) return true;
        }
        return false;
    }

    /** Prints a command as the user would type it, and runs it on the job. The rank is empty, or such as ":1". */
    void show(String command, String rank, String... rest) {
        announce(out, words(command, name + rank, rest));
        // By its id, since another demo may have the same name.
        commands.execute(out, err, words(command, job.id() + rank, rest));
    }

    static void announce(PrintWriter out, String[] command) {
        out.println("\n" + Style.ACCENT.of("$ floe " + String.join(" ", command)));
        out.flush();
    }

    private static String[] words(String command, String target, String[] rest) {
        return Stream.concat(Stream.of(command, target), Stream.of(rest)).toArray(String[]::new);
    }

    int await() {
        return job.await();
    }

    @Override
    public void close() {
        job.close();
    }
}
