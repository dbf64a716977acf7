package dev.floe.probes.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.CompanionFiles;
import dev.floe.engine.fault.report.Report;
import dev.floe.engine.fault.report.SourceFinder;
import dev.floe.engine.os.ProcessIdentity.Liveness;
import dev.floe.engine.schema.DebuggingSchema;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.StateReader;
import dev.floe.engine.text.StackFrames;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the report of a native fault from outside, and keeps it beside the state file. */
public final class NativeReport {
    private static final String SAVED = ".report";
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private NativeReport() {}

    /** Reports a process that has just crashed and waits for this. It still lives, so gdb can unwind its stack. */
    public static String announce(Path stateFile) throws IOException {

        // The process saves its Java stacks and last operations, unless the crash has stopped its other threads too.
        RankControl.await(PATIENCE, () -> hasRecordedItself(stateFile));
        StateImage image = StateReader.read(stateFile);
        JvmErrorLog log = JvmErrorLog.read(FloeDirectory.companion(stateFile, CompanionFiles.ERROR_LOG));
        List<NativeFrame> frames = throughGdb(image.identity().pid(), log.threadId());
        make(stateFile, image, log, frames.isEmpty() ? log.nativeFrames() : frames);
        return load(stateFile, RowImage.EMPTY).text(FaultSchema.REPORT);
    }

    private static boolean hasRecordedItself(Path stateFile) {
        return FaultReader.nativeRow(StateReader.read(stateFile)).isPresent();
    }

    private static List<NativeFrame> throughGdb(long pid, long threadId) throws IOException {
        try {
            for (NativeThread thread : new Gdb(Debuggee.live(pid)).threads()) {
                if (thread.id() == threadId) return thread.framesFrom(thread.faultingFrame());
            }
        } catch (FloeException _) {
            // Without gdb, or without ptrace, the JVM's own frames have to do.
        }
        return List.of();
    }

    /** The saved report. For a process that died without Floe's JVM flags, one is made from the JVM's log now. */
    static Optional<RowImage> find(Path stateFile, StateImage image) {
        try {
            if (!isSaved(stateFile)) {
                Optional<Path> file = errorLog(stateFile, image);
                if (file.isEmpty()) return Optional.empty();
                if (image.identity().liveness() != Liveness.DEAD && !FaultReader.isFrozen(stateFile)) {
                    return Optional.of(RowImage.EMPTY
                            .with(FaultSchema.AT, modified(file.get()))
                            .with(FaultSchema.CAUSE, "a native fault")
                            .with(FaultSchema.REPORT, "Its report is being made.\n"));
                }
                JvmErrorLog log = JvmErrorLog.read(file.get());
                make(stateFile, image, log, log.nativeFrames());
            }
            long at = modified(FloeDirectory.companion(stateFile, SAVED));
            return Optional.of(load(stateFile, RowImage.EMPTY.with(FaultSchema.AT, at)));
        } catch (IOException | InvalidPathException _) {
            // The files were removed under the reader, or cannot be read; the state file still says what it knows.
            return Optional.empty();
        }
    }

    static Optional<Path> errorLog(Path stateFile, StateImage image) throws IOException {
        Path copy = FloeDirectory.companion(stateFile, CompanionFiles.ERROR_LOG);
        if (Files.exists(copy)) return Optional.of(copy);
        Path own = Path.of(FaultReader.hint(image, DebuggingSchema.ERROR_LOG));
        // An earlier process with the same pid, or another with the same -XX:ErrorFile, may have written it.
        boolean belongs = Files.isRegularFile(own)
                && modified(own) >= image.process().number(ProcessSchema.STARTED_AT)
                && JvmErrorLog.read(own).lines().stream()
                        .anyMatch(
                                line -> line.contains(" pid=" + image.identity().pid() + ","));
        return belongs ? Optional.of(own) : Optional.empty();
    }

    private static void make(Path stateFile, StateImage image, JvmErrorLog log, List<NativeFrame> frames)
            throws IOException {
        Optional<RowImage> own = FaultReader.nativeRow(image);
        List<ThreadStack> threads = new ArrayList<>(own.isPresent() ? Stacks.saved(stateFile) : List.of());
        String name = log.threadName();
        List<ThreadStack> named =
                threads.stream().filter(thread -> thread.name().equals(name)).toList();
        List<String> java = named.size() == 1 ? named.getFirst().frames() : log.javaFrames(sourcesOf(image));
        Report report = new Report(image.process(), name, log.cause());
        addSource(report, frames);
        report.source(
                sourcesOf(image),
                java.stream().map(StackFrames::parse).filter(Objects::nonNull).toList());
        if (!frames.isEmpty()) {
            report.stack(
                    "Native stack:", frames.stream().map(NativeFrame::describe).toList());
        }
        report.stack("Stack:", java)
                .section(
                        "Last operations:",
                        own.map(row -> row.text(FaultSchema.REPORT).lines().toList())
                                .orElse(List.of()));

        List<String> whole = Stream.concat(frames.stream().map(NativeFrame::name), java.stream())
                .toList();
        if (named.size() == 1) threads.removeAll(named);
        threads.add(new ThreadStack(name, whole));
        save(stateFile, threads, log.cause(), whole.isEmpty() ? "" : whole.getFirst(), report);
    }

    static SourceFinder sourcesOf(StateImage image) {
        return new SourceFinder(
                FaultReader.hint(image, DebuggingSchema.SOURCES).lines().toList());
    }

    static void addSource(Report report, List<NativeFrame> frames) throws IOException {
        for (NativeFrame frame : frames) {
            if (frame.line() > 0 && new File(frame.file()).isFile() && new File(frame.file()).canRead()) {
                List<String> lines = SourceFinder.decode(Files.readAllBytes(Path.of(frame.file())));
                report.section("Source of " + frame.name() + ":", SourceFinder.excerpt(lines, frame.line()));
                return;
            }
        }
    }

    /** Takes the stacks with the failing thread's last. Three lines go before the report: thread, cause and frame. */
    static void save(Path stateFile, List<ThreadStack> threads, String cause, String frame, Report report)
            throws IOException {
        FloeDirectory.writeCompanion(stateFile, CompanionFiles.STACKS, ThreadStack.format(threads));
        FloeDirectory.writeCompanion(
                stateFile, SAVED, String.join("\n", threads.getLast().name(), cause, frame, report.text()));
    }

    static boolean isSaved(Path stateFile) {
        return Files.exists(FloeDirectory.companion(stateFile, SAVED));
    }

    /** Adds the saved report to a fault's row. */
    static RowImage load(Path stateFile, RowImage fault) throws IOException {
        Path saved = FloeDirectory.companion(stateFile, SAVED);
        String[] parts = Files.readString(saved).split("\n", 4);
        if (parts.length < 4) throw new IOException(saved + " is cut short");
        return fault.with(FaultSchema.THREAD, parts[0])
                .with(FaultSchema.CAUSE, parts[1])
                .with(FaultSchema.FRAME, parts[2])
                .with(FaultSchema.REPORT, parts[3]);
    }

    private static long modified(Path file) throws IOException {
        return Files.getLastModifiedTime(file).toMillis();
    }
}
