package dev.floe.cli.triage;

import dev.floe.engine.schema.ProcessSchema;
import dev.floe.probes.crash.Binaries;
import dev.floe.probes.crash.Triage;
import dev.floe.probes.crash.cause.Cause;
import dev.floe.probes.crash.cause.Outcome;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Wait;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** The diagnosis with which {@code floe watch} and {@code floe run} end a failed job. */
public final class Epilogue {
    private static final int MAX_ENDINGS = 8;

    private Epilogue() {}

    /**
     * Diagnoses a job from its last output, and from the state files that its ranks have left on this host.
     *
     * @param since when its launcher started, which tells it from a script's earlier jobs
     */
    static void ofWatchedJob(InputStream output, String watchId, long since, int status, PrintWriter out)
            throws IOException {
        List<JobState> jobs = LocalSource.standard().read(Detail.ACTIVITY, "").jobs().stream()
                .filter(job -> job.id().startsWith(watchId + "-") && job.startedAt() >= since)
                .toList();
        List<ProcessState> ranks = jobs.size() == 1 ? jobs.getFirst().processes() : List.of();
        String endings = ranks.stream()
                .flatMap(rank -> ending(rank).stream())
                .limit(MAX_ENDINGS)
                .collect(Collectors.joining());
        Outcome outcome = diagnose(output, endings + "the launcher exits with status " + status + "\n");
        if (!print("\nfloe watch: ", outcome, out)) return;
        ranks.stream()
                .filter(rank -> Objects.equals(rank.rank(), outcome.place().rank())
                        && rank.faults().isEmpty())
                .filter(rank -> !rank.calls().isEmpty() && ending(rank).isEmpty())
                .forEach(rank -> FindingsText.field(out, "call", "rank " + rank.rank() + " was " + rank.activity()));
    }

    /** Diagnoses a job from the last output of the rank that failed first, and the launcher's line about that rank. */
    public static void ofRun(byte[] output, String notice, PrintWriter out) throws IOException {
        Outcome outcome = diagnose(new ByteArrayInputStream(output), "floe: " + notice + "\n");
        // The notice alone is not worth repeating.
        if (outcome.cause() != Cause.UNKNOWN || outcome.evidence().size() > 1) print("floe: ", outcome, out);
    }

    /** Says what launchers often do not: that a rank has left the job by itself. */
    private static Optional<String> ending(ProcessState rank) {
        long status = rank.reading().image().process().number(ProcessSchema.EXITED) - 1;
        String who = "state of rank " + rank.rank() + " (pid " + rank.pid() + " on " + rank.host() + "): ";
        Optional<Wait> call = rank.calls().stream().filter(Wait::isBlocked).findFirst();
        if (call.filter(wait -> wait.call().equals("MPI_Abort")).isPresent())
            return Optional.of(who + "it called " + call.get().place() + "\n");
        if (status < 0 || call.isPresent() || !rank.stage().equals("joined")) return Optional.empty();
        return Optional.of(who + "it exited with status " + status + " without calling MPI_Finalize; it was "
                + rank.activity() + "\n");
    }

    private static Outcome diagnose(InputStream output, String lastLines) throws IOException {
        Triage triage = new Triage(new Binaries(null, null, List.of()));
        // The first line keeps binary output from being taken for an archive.
        triage.read(
                "output",
                new SequenceInputStream(Collections.enumeration(List.of(text("-\n"), output, text("\n" + lastLines)))));
        return triage.findings(false).outcome();
    }

    private static InputStream text(String lines) {
        return new ByteArrayInputStream(lines.getBytes(StandardCharsets.UTF_8));
    }

    /** A job that was told to end needs no diagnosis. */
    private static boolean print(String prefix, Outcome outcome, PrintWriter out) {
        if (!outcome.failed() || outcome.cause() == Cause.CANCELLED || outcome.cause() == Cause.TERMINATED)
            return false;
        out.print(prefix);
        new OutcomeText(out, false).print(outcome);
        return true;
    }
}
