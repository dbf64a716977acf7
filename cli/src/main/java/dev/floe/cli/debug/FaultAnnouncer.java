package dev.floe.cli.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.CompanionFiles;
import dev.floe.engine.fault.ToolCommands;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.Threads;
import dev.floe.engine.text.Shell;
import dev.floe.engine.text.Text;
import dev.floe.probes.debug.FaultReader;
import dev.floe.probes.debug.WatchedFaults;
import dev.floe.probes.model.FaultState;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Grouping;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.StateSource;
import dev.floe.recordings.snapshot.SnapshotExtras;
import dev.floe.recordings.snapshot.SnapshotFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Speaks for the watched ranks of this host that have failed, and then lets them go on. One of them runs it. */
record FaultAnnouncer(StateSource source, String jobId, PrintWriter out) {
    private static final int MAX_FULL_REPORTS = 3;
    private static final int MAX_RANKS_WITH_STACKS = 64;

    /** Ranks that fail on and on must not hold back those that have been reported. */
    private static final Duration TIME_TO_GATHER = Duration.ofSeconds(5);

    /** A launcher drops the output that it has not passed on when a rank dies. */
    private static final long RELAY_MILLIS = 200;

    void announce(boolean savesSnapshot) throws IOException {
        List<ProcessState> failed = gather();
        if (failed.isEmpty()) return;
        ProcessState first = failed.getFirst();
        ReportedFaults reported = new ReportedFaults(first);
        Grouping.by(failed.stream(), WatchedFaults::signature)
                .forEach((signature, ranks) ->
                        print(ranks, reported.count() < MAX_FULL_REPORTS && reported.add(signature)));
        if (savesSnapshot && reported.addSnapshot()) saveSnapshot(first);
        printFreeze(failed.stream()
                .filter(rank -> FaultReader.isFrozen(rank.path()))
                .toList());
        out.flush();
        Threads.rest(RELAY_MILLIS);
        for (ProcessState rank : failed) Files.deleteIfExists(rank.companion(CompanionFiles.BUSY));
    }

    /** Reads until no more ranks have come, and gives the first to fail first. */
    private List<ProcessState> gather() {
        Deadline deadline = Deadline.after(TIME_TO_GATHER);
        List<ProcessState> failed = List.of();
        for (int before = -1; failed.size() > before && (before < 0 || !deadline.hasPassed()); ) {
            before = failed.size();
            failed = read(Detail.ACTIVITY).stream()
                    .flatMap(job -> job.processes().stream())
                    .filter(WatchedFaults::awaitsReport)
                    .sorted(Comparator.comparingLong(rank -> fault(rank).at()))
                    .toList();
        }
        return failed;
    }

    private Optional<JobState> read(Detail detail) {
        return source.read(detail, jobId).job(jobId);
    }

    private static FaultState fault(ProcessState rank) {
        return rank.faults().getFirst();
    }

    private static String ranks(List<ProcessState> processes) {
        return Text.ranks(processes.stream().map(ProcessState::rank).toList());
    }

    private void print(List<ProcessState> ranks, boolean inFull) {
        FaultState fault = fault(ranks.getFirst());
        if (inFull && !fault.report().isEmpty()) {
            out.print(Text.printableLines(fault.report()));
            if (ranks.size() > 1) say(ranks(ranks.subList(1, ranks.size())) + " failed in the same way");
        } else {
            say(ranks(ranks) + " on " + ranks.getFirst().host() + " failed: " + fault.headline());
        }
        out.flush();
    }

    private void saveSnapshot(ProcessState first) {
        Path file = Path.of("floe-fault-" + first.pid() + ".snapshot");
        try {
            boolean isSmall = read(Detail.ACTIVITY)
                    .filter(job -> job.processes().size() <= MAX_RANKS_WITH_STACKS)
                    .isPresent();
            JobState job = read(isSmall ? Detail.STACKS : Detail.FULL)
                    .orElseThrow(() -> new FloeException("the job has ended."));
            SnapshotFile.write(file, SnapshotExtras.addTo(job.capture()));
            say("saved " + ranks(job.processes()) + " of " + job.name() + " in " + file.toAbsolutePath());
        } catch (FloeException e) {
            say("no snapshot was saved: " + e.getMessage());
        }
    }

    private void printFreeze(List<ProcessState> frozen) {
        if (frozen.isEmpty()) return;
        ProcessState first = frozen.getFirst();
        String pid = Long.toString(first.pid());
        boolean isAlone = frozen.size() == 1;
        say(ranks(frozen) + ": frozen (" + (isAlone ? "pid " + pid + " " : "") + "on " + first.host() + ")");
        out.println(Text.printableLines(ToolCommands.advice(pid, isAlone ? pid : Shell.quote(jobId))));
    }

    private void say(String line) {
        out.println("floe: " + Text.printable(line));
    }
}
