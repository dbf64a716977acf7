package dev.floe.engine.event;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.ProcessRow;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Settings;
import dev.floe.engine.variable.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import org.jspecify.annotations.Nullable;

/** Takes this process's recordings. A file gets its name only once it is whole. Safe on any thread. */
public final class Recorder {
    /** Ends the name of a link to JFR's own folder. It lies beside a recording until that has been written. */
    public static final String UNFINISHED = ".unfinished";
    /** Ends the name of a recording while it is being written. */
    public static final String DRAFT = ".part";

    private static final long FAULT_DUMP_BYTES = 32 << 20;
    private static final Map<Path, Recording> RUNNING = new ConcurrentHashMap<>();

    private static boolean startedAsAsked;

    private Recorder() {}

    /** Starts the recording that {@link EventVariables} ask for, if any, unless it has been started before. */
    public static synchronized void startIfAsked() {
        Variable<String> directory = EventVariables.DIRECTORY;
        if (directory.get().isEmpty() || startedAsAsked) return;
        Path folder = Settings.path(directory.name(), directory.get());
        try {
            start(folder, EventVariables.PROFILE.get(), EventVariables.MAX_SIZE.get(), null);
        } catch (FloeException e) {
            throw new ConfigurationException(directory.name() + ": " + e.getMessage());
        }
        startedAsAsked = true;
    }

    /** Records into a folder until {@link #stop}, the end of the duration or of the process, and gives the file. */
    public static synchronized Path start(Path folder, Profile profile, long maxBytes, @Nullable Duration duration) {
        Path file = fileIn(folder);
        if (RUNNING.containsKey(file)) {
            throw new FloeException("The process is recording into " + file + " already. Choose another folder.");
        }
        Recording recording = new Recording();
        try {
            Files.createDirectories(folder);
            recording.setSettings(profile.settings());
            recording.setName("floe");
            recording.setMaxSize(maxBytes);
            recording.setDestination(beside(file, DRAFT));
            recording.setDumpOnExit(true);
            Files.deleteIfExists(beside(file, UNFINISHED));
            RUNNING.put(file, recording);
            recording.start();
        } catch (IOException | IllegalStateException e) {
            recording.close();
            throw new FloeException(
                    "cannot record into " + folder + " ("
                            + (e instanceof IOException io ? Text.reason(io) : e.getMessage())
                            + "). Choose a folder that you may write to.",
                    e);
        }
        linkToRepository(file);
        // JFR's own duration can end inside start(), whose late notice would then look like that of a written file.
        if (duration != null)
            CompletableFuture.delayedExecutor(duration.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> stop(recording));
        return file;
    }

    private static Path fileIn(Path folder) {
        RowImage process = ProcessRow.read();
        String name = process.text(ProcessSchema.STAGE).equals("standalone")
                ? "pid-" + process.number(ProcessSchema.PID)
                : "rank-" + process.number(ProcessSchema.RANK);
        return folder.toAbsolutePath().normalize().resolve(name + ".jfr");
    }

    private static void linkToRepository(Path file) {
        try {
            Files.createSymbolicLink(
                    beside(file, UNFINISHED), Path.of(EventTypes.repository()).toAbsolutePath());
        } catch (IOException e) {
            Log.warn("if this process is killed, " + file + " cannot be recovered: " + Text.reason(e));
        }
    }

    /** Ends the recording into this file and writes it, unless that has happened already. */
    public static void stop(Path file) {
        stop(RUNNING.get(file));
    }

    private static void stop(@Nullable Recording recording) {
        try {
            if (recording != null) recording.stop();
        } catch (IllegalStateException _) {
            // It has ended already.
        }
    }

    // JFR reports a stop only after it has written the destination.
    static void stateChanged(Recording recording) {
        RecordingState state = recording.getState();
        if (state != RecordingState.STOPPED && state != RecordingState.CLOSED) return;
        for (Path file : List.copyOf(RUNNING.keySet())) {
            if (RUNNING.remove(file, recording)) finish(file, recording.getSize());
        }
    }

    private static void finish(Path file, long expectedBytes) {
        Path draft = beside(file, DRAFT);
        try {
            if (Files.size(draft) > 0 && Files.size(draft) >= expectedBytes) {
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.delete(draft);
                Log.warn("the recording " + file + " could not be written. Is its disk full?");
            }
            Files.deleteIfExists(beside(file, UNFINISHED));
        } catch (IOException e) {
            Log.warn("the recording " + file + " could not be written: " + Text.reason(e));
        }
    }

    /** Saves the recent past at a fault: under the names of Floe's own recordings, or else in the working directory. */
    public static synchronized void dumpRecentPast() {
        if (RUNNING.isEmpty()) {
            try (Recording past = FlightRecorder.getFlightRecorder().takeSnapshot()) {
                past.setMaxSize(FAULT_DUMP_BYTES);
                dump(
                        past,
                        Path.of("floe-fault-" + ProcessRow.read().number(ProcessSchema.PID) + ".jfr")
                                .toAbsolutePath());
            }
        }
        RUNNING.forEach((file, recording) -> dump(recording, file));
    }

    private static void dump(Recording recording, Path file) {
        Path draft = beside(file, ".fault" + DRAFT);
        try {
            recording.dump(draft);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            Log.warn("the events before the fault are in " + file);
        } catch (IOException e) {
            draft.toFile().delete();
            Log.warn("the events before the fault could not be saved: " + Text.reason(e));
        }
    }

    private static Path beside(Path file, String suffix) {
        return file.resolveSibling(file.getFileName() + suffix);
    }
}
