package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.monitor.JobCommand;
import dev.floe.probes.monitor.MonitorBuild;
import dev.floe.probes.os.Proc;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.Hosts;
import dev.floe.probes.process.LocalSource;
import dev.floe.probes.process.RemoteShell;
import dev.floe.probes.process.RemoteSource;
import dev.floe.probes.process.StateSource;
import dev.floe.recordings.snapshot.SnapshotExtras;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the jobs that one {@code floe watch} has started. It asks other hosts only once it has missed ranks here. */
final class WatchedRanks {
    private static final Pattern HOST_OPTION = Pattern.compile("-H|-w|--?hosts?|--nodelist");
    private static final Pattern HOST_FILE_OPTION = Pattern.compile("-f|--?(host|machine)file");

    /** Ranks come one by one, so they count as missing only after a while. */
    private static final Duration TIME_TO_START = Duration.ofSeconds(2);

    private static final int MAX_RANKS_WITH_STACKS = 64;
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(30);

    private final List<String> namedHosts;
    private final List<String> remoteShell;
    private final List<String> command;
    private final String idPrefix;
    private final PrintWriter err;
    private final LocalSource local;
    private final long start = System.nanoTime();
    private Optional<StateSource> remote = Optional.empty();
    private boolean hasLookedElsewhere;
    private boolean hasWarned;
    private boolean hasMissedRanks;

    WatchedRanks(List<String> command, String id, List<String> namedHosts, List<String> remoteShell, PrintWriter err) {
        this.namedHosts = namedHosts;
        this.remoteShell = remoteShell;
        this.command = command;
        this.err = err;
        idPrefix = id + "-";
        local = LocalSource.standard();
    }

    List<JobState> read() {
        return read(Detail.ACTIVITY, "");
    }

    /** All of a job that a snapshot holds. A debugger takes about a second for each rank, so a large job goes without stacks. */
    Capture capture(JobState job) {
        Detail detail = job.size() <= MAX_RANKS_WITH_STACKS ? Detail.STACKS : Detail.FULL;
        JobState now = read(detail, job.id()).stream()
                .filter(other -> other.id().equals(job.id()))
                .findFirst()
                .orElse(job);
        return now.processes().stream().anyMatch(process -> process.reading().isRemote())
                ? now.capture()
                : SnapshotExtras.addTo(now.capture());
    }

    private List<JobState> read(Detail detail, String jobId) {
        Capture here = local.read(detail, jobId);
        List<JobState> jobs = own(here);
        if (jobs.isEmpty()) warnOfUnwatchedRanks(here);
        if (!hasLookedElsewhere && lacksRanks(jobs) && System.nanoTime() - start > TIME_TO_START.toNanos()) {
            hasLookedElsewhere = true;
            remote = otherHosts();
        }
        if (remote.isEmpty() || !lacksRanks(jobs)) return jobs;
        Capture there = remote.get().read(detail, jobId);
        there.gaps().stream().filter(Gap::isWholeHost).findFirst().ifPresent(gap -> warnOnce(gap.describe()));
        return own(Capture.merge(List.of(there, here)));
    }

    private void warnOfUnwatchedRanks(Capture here) {
        if (hasMissedRanks) return;
        Set<Long> own =
                ProcessHandle.current().descendants().map(ProcessHandle::pid).collect(Collectors.toSet());
        hasMissedRanks = here.readings().stream()
                .map(ProcessState::new)
                .filter(process -> process.isUnwatched() && own.contains(process.pid()))
                .map(process -> Proc.environment(process.pid()))
                .anyMatch(environment -> !environment.isEmpty()
                        && !environment.getOrDefault("LD_PRELOAD", "").contains(MonitorBuild.FILE_NAME));
        if (!hasMissedRanks) return;
        WatchLaunch.say(
                err,
                "the ranks run unwatched, so --hang-timeout cannot end them. Where the job sets LD_PRELOAD, add to its value instead of replacing it.");
    }

    private List<JobState> own(Capture capture) {
        return capture.jobs().stream()
                .filter(job -> job.id().startsWith(idPrefix) && job.isAlive())
                .toList();
    }

    private static boolean lacksRanks(List<JobState> jobs) {
        return jobs.isEmpty()
                || jobs.stream()
                        .anyMatch(job -> !job.missingRanks().isEmpty()
                                || job.processes().stream().anyMatch(process -> process.phase() == Phase.UNKNOWN));
    }

    private Optional<StateSource> otherHosts() {
        if (!namedHosts.isEmpty()) return Optional.of(on(namedHosts));
        Set<String> hosts = new LinkedHashSet<>();
        try {
            for (int i = 1; i < command.size(); i++) {
                String[] option = (command.get(i).contains("=")
                                ? command.get(i)
                                : command.get(i) + "=" + (i + 1 < command.size() ? command.get(i + 1) : ""))
                        .split("=", 2);
                // What follows the program is its own affair.
                if (!command.get(i - 1).startsWith("-")
                        && JobCommand.executable(command.get(i)).isPresent()) break;
                if (HOST_OPTION.matcher(option[0]).matches()) hosts.addAll(Hosts.parse(option[1]));
                if (HOST_FILE_OPTION.matcher(option[0]).matches()) hosts.addAll(Hosts.read(Path.of(option[1])));
            }
            String allocation = System.getenv("SLURM_JOB_NODELIST");
            String nodeFile = System.getenv("PBS_NODEFILE");
            if (hosts.isEmpty() && allocation != null) hosts.addAll(Hosts.parse(allocation));
            if (hosts.isEmpty() && nodeFile != null) hosts.addAll(Hosts.read(Path.of(nodeFile)));
        } catch (FloeException e) {
            warnOnce(String.valueOf(e.getMessage()));
        }
        hosts.removeAll(List.of("localhost", "127.0.0.1", Platform.hostName()));
        return hosts.isEmpty() ? Optional.empty() : Optional.of(on(List.copyOf(hosts)));
    }

    private StateSource on(List<String> hosts) {
        List<String> options = System.getenv("FLOE_DIR") == null
                ? List.of()
                : List.of("--state-dir", FloeDirectory.path().toString());
        return new RemoteSource(
                hosts,
                new RemoteShell(remoteShell, System.getProperty("floe.launcher", "floe"), options, TIME_TO_ANSWER));
    }

    private void warnOnce(String problem) {
        if (hasWarned) return;
        hasWarned = true;
        WatchLaunch.say(err, problem);
        WatchLaunch.say(
                err,
                "while ranks are out of sight, --hang-timeout ends only a proved deadlock. See --hosts and --remote-shell.");
    }
}
