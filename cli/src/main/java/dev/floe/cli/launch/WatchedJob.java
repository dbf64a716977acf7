package dev.floe.cli.launch;

import dev.floe.cli.inspect.HangWatch;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Errno;
import dev.floe.probes.debug.WatchedFaults;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import dev.floe.recordings.snapshot.SnapshotFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stays beside a watched job for the options that need it, and ends the job when it has hung. */
final class WatchedJob {
    private static final long PAUSE_MILLIS = 20;
    private static final Duration GRACE = Duration.ofSeconds(5);

    /** A terminal sends its interrupt to the launcher as well, and launchers take a second one as an order to abort. */
    private static final Duration BEFORE_SECOND_INTERRUPT = Duration.ofSeconds(3);

    private final CompletableFuture<ProcessHandle> started = new CompletableFuture<>();
    private final WatchedRanks ranks;
    private final Optional<LoggedCalls> calls;
    private Optional<HangWatch> hangWatch;
    private final PrintWriter err;
    private final CompletableFuture<Integer> status = new CompletableFuture<>();

    WatchedJob(WatchedRanks ranks, @Nullable Duration hangTimeout, Optional<LoggedCalls> calls, PrintWriter err) {
        this.calls = calls;
        this.ranks = ranks;
        hangWatch = Optional.ofNullable(hangTimeout).map(limit -> new HangWatch(this::unattendedJobs, limit));
        this.err = err;
    }

    /** Gives the status to exit with, or minus the {@code errno} of a command that cannot be started. */
    int run(NativeCommand command) throws IOException, InterruptedException {
        List<Signal> passedOn =
                List.of(Signal.INT, Signal.TERM, Signal.HUP, Signal.USR1, Signal.USR2, Signal.ALRM, Signal.XCPU);
        try (var _ = new SignalForwarding(passedOn, signal -> forward(signal, started.join()))) {
            int pid = command.spawn();
            if (pid < 0) return pid;
            // Until the child has been waited for, it has a handle and its pid is its own.
            ProcessHandle launcher = ProcessHandle.of(pid).orElseThrow();
            started.complete(launcher);
            Thread.ofPlatform().daemon().start(() -> status.complete(reap(pid)));
            while (!status.isDone()) {
                calls.ifPresent(LoggedCalls::poll);
                Optional<JobState> hung = check();
                if (hung.isPresent()) {
                    save(hung.get());
                    end(launcher, hung.get());
                    return finish(FloeCommand.PROBLEM_FOUND);
                }
                Thread.sleep(PAUSE_MILLIS);
            }
        }
        return finish(status.join());
    }

    /** A job that waits for a report, for a debugger or for the end of a freeze has not hung. */
    private List<JobState> unattendedJobs() {
        return ranks.read().stream()
                .filter(job -> job.processes().stream().noneMatch(WatchedFaults::isAttended))
                .toList();
    }

    private int finish(int jobStatus) {
        return calls.map(logged -> logged.finish(jobStatus)).orElse(jobStatus);
    }

    private static int reap(int pid) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ValueLayout.JAVA_INT);
            while (CFunction.libc("waitpid").callInt(pid, result.address(), 0) == -Errno.EINTR) Thread.onSpinWait();
            int bits = result.get(ValueLayout.JAVA_INT, 0);
            int signal = bits & 0x7f;
            return signal == 0 ? bits >> 8 & 0xff : 128 + signal;
        }
    }

    private static void forward(Signal signal, ProcessHandle launcher) {
        long delay = signal == Signal.INT && isInForeground() ? BEFORE_SECOND_INTERRUPT.toMillis() : 0;
        CompletableFuture.delayedExecutor(delay, TimeUnit.MILLISECONDS).execute(() -> signal.sendTo(launcher));
    }

    private static boolean isInForeground() {
        int own = CFunction.libc("getpgrp").callInt();
        return IntStream.rangeClosed(0, 2)
                .anyMatch(stream -> CFunction.libc("tcgetpgrp").callInt(stream) == own);
    }

    // The job must not suffer from what goes wrong in looking at it.
    private Optional<JobState> check() {
        try {
            return hangWatch.flatMap(watch -> watch.check(err));
        } catch (FloeException e) {
            WatchLaunch.say(err, e.getMessage() + " --hang-timeout is off from now on.");
            hangWatch = Optional.empty();
            return Optional.empty();
        }
    }

    private void save(JobState job) {
        Path file = Path.of(job.name().replaceAll("\\W+", "_") + "-" + job.id() + ".snapshot");
        err.println();
        try {
            SnapshotFile.write(file, ranks.capture(job));
            WatchLaunch.say(err, "saved " + file + ", which 'floe why', 'inspect' and 'stacks' open. Ending the job.");
        } catch (FloeException e) {
            WatchLaunch.say(err, e.getMessage() + " Ending the job.");
        }
    }

    // A launcher ends its own ranks, but a script does not end its launcher.
    private void end(ProcessHandle launcher, JobState job) {
        List<ProcessHandle> family =
                Stream.concat(Stream.of(launcher), launcher.descendants()).toList();
        Set<Long> rankPids = job.processes().stream().map(ProcessState::pid).collect(Collectors.toSet());
        family.stream()
                .filter(process -> process.equals(launcher) || !rankPids.contains(process.pid()))
                .forEach(Signal.TERM::sendTo);
        Descendants.awaitEnd(family, GRACE);
        Descendants.kill(family);
    }
}
