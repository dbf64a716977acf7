package dev.floe.cli.recording;

import dev.floe.cli.inspect.LocalTargetOptions;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.SizeOption;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.event.Profile;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.Target;
import dev.floe.recordings.capture.Recovery;
import dev.floe.recordings.capture.RemoteRecording;
import dev.floe.recordings.event.Repository;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** {@code floe record}. */
@Command(
        name = "record",
        description = "Record a running job with JFR, into one file per rank.",
        footer = "%nCtrl-C ends the recording early and keeps it. Exits with 1 when some rank has no file.")
public final class RecordCommand extends FloeCommand {
    private static final long POLL_MILLIS = 50;
    private static final Duration TIME_TO_WRITE = Duration.ofSeconds(30);
    private static final long SMALLEST_SIZE = 1 << 20;

    @Parameters(arity = "0..1", paramLabel = "TARGET", description = LocalTargetOptions.HELP)
    @Nullable
    String name;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "The folder for the files.")
    @Nullable
    Path folder;

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "How long to record. By default, 10s.")
    Duration duration = Duration.ofSeconds(10);

    @Option(names = "--profile", paramLabel = "default|trace", description = "trace adds an event for every message.")
    Profile profile = Profile.DEFAULT;

    @Option(
            names = "--max-size",
            paramLabel = "SIZE",
            defaultValue = "256m",
            converter = SizeOption.class,
            description = "How much each rank keeps; the oldest events go first. By default, ${DEFAULT-VALUE}.")
    long maxBytes;

    @Option(
            names = "--recover",
            paramLabel = "DIR",
            description = "Record nothing, but save what killed ranks had flushed of their recordings into DIR.")
    @Nullable
    Path recover;

    @Mixin
    LocalTargetOptions targets = new LocalTargetOptions();

    @Override
    public Integer call() {
        if (recover != null) {
            if (!Files.isDirectory(recover)) throw new FloeException(recover + " is not a folder.");
            List<String> outcomes = Recovery.recover(recover);
            (outcomes.isEmpty() ? List.of("no killed process has an unfinished recording in " + recover) : outcomes)
                    .forEach(this::say);
            return Repository.unfinishedIn(recover).isEmpty() ? FINE : PROBLEM_FOUND;
        }
        if (folder == null)
            throw new ParameterException(spec.commandLine(), "Name the folder for the recordings with -o DIR.");
        if (duration.toMillis() < 1)
            throw new ParameterException(spec.commandLine(), "--duration must be at least 1ms.");
        if (maxBytes < SMALLEST_SIZE)
            throw new ParameterException(spec.commandLine(), "--max-size must be at least 1m.");
        try (Target target = targets.open(name)) {
            if (target.job().isNative()) {
                throw new FloeException(target.name() + " runs on UCX or MPI, and JFR records only Floe's engine;"
                        + " 'floe snapshot' saves what can be seen of it.");
            }
            return record(target.processes(), folder);
        }
    }

    private int record(List<ProcessState> processes, Path into) {
        List<RemoteRecording> recordings =
                RemoteRecording.start(processes, into, profile, maxBytes, duration, this::say);
        if (recordings.isEmpty()) return BAD_INPUT;
        say("recording " + Text.count(recordings.size(), "rank") + " for " + Text.duration(duration.toNanos()));
        Thread atSignal = new Thread(() -> RemoteRecording.stop(recordings));
        Runtime.getRuntime().addShutdownHook(atSignal);
        await(recordings);
        RemoteRecording.stop(recordings);
        try {
            Runtime.getRuntime().removeShutdownHook(atSignal);
        } catch (IllegalStateException _) {
            // The signal has come.
        }
        Recovery.recover(into).forEach(this::say);
        for (RemoteRecording recording : recordings) {
            if (recording.isWritten())
                out().println(Text.printable(recording.file().toString()));
            else if (recording.isRunning())
                say("rank " + recording.process().rank() + " does not answer. It writes its file when it runs again.");
            else
                say("rank " + recording.process().rank()
                        + " did not write its file: it was killed, or its own standard error says why.");
        }
        return recordings.stream().filter(RemoteRecording::isWritten).count() == processes.size()
                ? FINE
                : PROBLEM_FOUND;
    }

    private void await(List<RemoteRecording> recordings) {
        long start = System.nanoTime();
        try (ProgressBar bar = new ProgressBar(err(), "recording")) {
            while (recordings.stream().anyMatch(RemoteRecording::isRunning)) {
                long elapsed = System.nanoTime() - start;
                if (Thread.interrupted() || elapsed - TIME_TO_WRITE.toNanos() > duration.toNanos()) return;
                bar.accept((double) elapsed / (double) duration.toNanos());
                Thread.sleep(POLL_MILLIS);
            }
        } catch (InterruptedException _) {
            // The shell's Ctrl-C.
        }
    }
}
