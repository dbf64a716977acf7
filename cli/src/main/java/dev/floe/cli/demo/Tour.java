package dev.floe.cli.demo;

import dev.floe.cli.kit.CommandSet;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Style;
import dev.floe.cli.launch.JobPlan;
import dev.floe.cli.launch.Program;
import dev.floe.cli.launch.SetupOptions;
import dev.floe.probes.model.JobState;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Plain {@code floe demo}: a correct job, and a look inside it while it runs. */
record Tour(CommandSet commands, SetupOptions options, PrintWriter out, PrintWriter err) {
    private static final String JOB = "demo";
    private static final int RANKS = 4;
    private static final int LIVE_RANKS = 6;

    /** Holds the job halfway, and prints what the commands see in it. */
    int inText() throws IOException {
        Path pause = Files.createTempFile("floe-demo-", ".pause");
        introduce(RANKS);
        try (Stage stage = start(Heat.class, RANKS, pause)) {
            if (stage.reaches(Tour::allWaitForRankZero)) {
                out.println("Halfway, rank 0 pauses, and the others come to wait for it. A look inside:");
                stage.show("inspect", "", "queues");
                stage.show("inspect", ":1", "endpoints");
                stage.show("inspect", ":1", "pools");
                out.println("\nRank 0 goes on, and gathers the plate:\n");
                out.flush();
                Files.delete(pause);
            }
            return conclude(stage.await());
        } finally {
            Files.deleteIfExists(pause);
        }
    }

    /** Keeps the job going for as long as the user watches it in {@code floe top}. */
    int onScreen() throws IOException {
        Path wanted = Files.createTempFile("floe-demo-", ".wanted");
        introduce(LIVE_RANKS);
        try (Stage stage = start(HeatRounds.class, LIVE_RANKS, wanted)) {
            if (stage.reaches(job -> job.traffic().messagesSent() > 0)) stage.show("top", "", "--interval=250ms");
            Files.delete(wanted);
            return conclude(stage.await());
        } finally {
            Files.deleteIfExists(wanted);
        }
    }

    private Stage start(Class<?> main, int ranks, Path file) throws IOException {
        Program program = Program.ofOwnClass(main, List.of(file.toString()));
        return new Stage(commands, JOB, options.applyTo(new JobPlan(program, ranks)), out, err);
    }

    private void introduce(int ranks) {
        out.println(
                Style.BOLD.of(ranks + " ranks spread heat through a plate, and swap their edge rows at every step."));
    }

    // Until rank 0 has had half of its halos, the others may wait only because it is slow.
    private static boolean allWaitForRankZero(JobState job) {
        return job.processes().stream()
                .allMatch(process -> process.rank() == 0
                        ? process.traffic().messagesReceived() >= Heat.PAUSE_STEP
                        : !process.waits().isEmpty());
    }

    private int conclude(int status) {
        if (status != FloeCommand.FINE) return status;
        out.println("\n" + Style.BOLD.of("Try next"));
        suggest("floe demo deadlock", "a job that hangs, and why");
        suggest("floe demo pool-overrun", "damaged memory, and who did it");
        suggest("floe demo --list", "all the other mistakes");
        suggest("floe run -n 4 App.java", "a program of your own; the README has one");
        return status;
    }

    private void suggest(String command, String purpose) {
        out.println("  " + Style.ACCENT.of("%-24s".formatted(command)) + purpose);
    }
}
