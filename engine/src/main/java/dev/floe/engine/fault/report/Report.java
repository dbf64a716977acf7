package dev.floe.engine.fault.report;

import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.text.StackFrames;
import dev.floe.engine.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Lays out the report of a fault. Tools use it too, for native faults, which a process cannot report itself. */
public final class Report {
    private static final int MAX_FRAMES = 64;
    private static final int MAX_CAUSES = 8;
    private static final int MAX_CAUSE_LENGTH = 4000;

    private final StringBuilder text = new StringBuilder();

    public Report(RowImage process, String thread, String cause) {
        text.append("floe: fault in " + who(process) + " (pid " + process.number(ProcessSchema.PID) + " on "
                + process.text(ProcessSchema.HOST) + ", thread \"" + thread + "\")\n");
        text.append("Cause: ").append(clip(cause)).append('\n');
    }

    /** Gives {@code rank 1 of job ring}, or {@code process Server} for one that joined no job. */
    public static String who(RowImage process) {
        return process.text(ProcessSchema.STAGE).equals("standalone")
                ? "process " + process.text(ProcessSchema.JOB)
                : "rank " + process.number(ProcessSchema.RANK) + " of job " + process.text(ProcessSchema.JOB);
    }

    /** Adds a heading with its lines, unless there are none. */
    public Report section(String heading, List<String> lines) {
        if (lines.isEmpty()) return this;
        text.append('\n').append(heading).append('\n');
        for (String line : lines) text.append("  ").append(line).append('\n');
        return this;
    }

    /** Adds the source of the innermost frame that has one, and of the user's call when that frame is the engine's. */
    public Report source(SourceFinder sources, List<StackTraceElement> frames) {
        boolean engineShown = false;
        for (StackTraceElement frame : frames.subList(0, Math.min(frames.size(), MAX_FRAMES))) {
            boolean engines = StackFrames.isEngines(frame.getClassName());
            if (StackFrames.isJdks(frame.getClassName()) || (engines && engineShown)) continue;
            List<String> excerpt = SourceFinder.excerpt(sources.lines(frame), frame.getLineNumber());
            section("Source of " + StackFrames.describe(frame) + ":", excerpt);
            if (!engines && !excerpt.isEmpty()) break;
            engineShown |= engines;
        }
        return this;
    }

    /** Adds frames with their recursion folded. Of a stack that is still too long, both ends stay. */
    public Report stack(String heading, List<String> frames) {
        List<String> lines = new ArrayList<>();
        for (String line : StackFrames.fold(frames)) lines.add(line.startsWith("...") ? line : "at " + line);
        int excess = lines.size() - MAX_FRAMES;
        if (excess > 1) {
            int cut = MAX_FRAMES * 3 / 4;
            lines.subList(cut, cut + excess).clear();
            lines.add(cut, "... " + excess + " lines left out");
        }
        return section(heading, lines.isEmpty() ? List.of("(no frames)") : lines);
    }

    public Report stackOf(String heading, List<StackTraceElement> frames) {
        List<String> described = new ArrayList<>();
        for (StackTraceElement frame : frames) described.add(StackFrames.describe(frame));
        return stack(heading, described);
    }

    /** Adds an exception's causes, and the exceptions that it suppressed. */
    public Report related(Throwable failure) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        seen.add(failure);
        related(failure, seen);
        return this;
    }

    private void related(Throwable failure, Set<Throwable> seen) {
        Throwable cause = failure.getCause();
        if (cause != null) relative("Caused by: ", cause, seen);
        for (Throwable suppressed : failure.getSuppressed()) relative("Suppressed: ", suppressed, seen);
    }

    private void relative(String relation, Throwable relative, Set<Throwable> seen) {
        if (seen.size() > MAX_CAUSES || !seen.add(relative)) return;
        stackOf(relation + clip(describe(relative)), StackFrames.belowHandler(relative.getStackTrace()));
        related(relative, seen);
    }

    /** An exception's class and message. The message comes from the user's code, which may fail. */
    public static String describe(Throwable failure) {
        try {
            return failure.toString();
        } catch (RuntimeException | StackOverflowError broken) {
            return failure.getClass().getName() + " (its message failed with "
                    + broken.getClass().getName() + ")";
        }
    }

    private static String clip(String cause) {
        return cause.length() > MAX_CAUSE_LENGTH ? cause.substring(0, MAX_CAUSE_LENGTH) + "..." : cause;
    }

    /** The whole report, safe for a terminal. */
    public String text() {
        return Text.printableLines(text + "floe: end of fault report\n");
    }
}
