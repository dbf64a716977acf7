package dev.floe.probes.debug;

import dev.floe.engine.fault.CompanionFiles;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.schema.Writer;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.monitor.MonitorBuild;
import dev.floe.probes.os.Proc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Completes the readings of watched ranks that have failed. Whoever reads such a rank first makes its report. */
public final class WatchedFaults {
    private WatchedFaults() {}

    /** Takes processes of this host, whose call sites have their lines. */
    public static void addReports(List<ProcessState> processes) {
        if (processes.stream().noneMatch(WatchedFaults::hasFailed)) return;
        FrameNames names = new FrameNames();
        processes.replaceAll(process -> hasFailed(process) ? withReport(process, names) : process);
    }

    /** Whether it is a watched rank with a fault. */
    public static boolean hasFailed(ProcessState process) {
        return process.writer() == Writer.MONITOR
                && row(process).filter(row -> row.has(FaultSchema.THREAD_ID)).isPresent();
    }

    /** Whether it waits for its fault to be reported. */
    public static boolean awaitsReport(ProcessState process) {
        return hasFailed(process)
                && RankControl.isAlive(process)
                && Files.exists(process.companion(CompanionFiles.BUSY));
    }

    /** See {@link FaultSchema#ATTENDED}. */
    public static boolean isAttended(ProcessState process) {
        return row(process).filter(row -> row.number(FaultSchema.ATTENDED) != 0).isPresent();
    }

    /** The kernel's id of the thread that failed, or 0. */
    static long failingThread(ProcessState process) {
        return row(process).map(row -> row.number(FaultSchema.THREAD_ID)).orElse(0L);
    }

    /** The same for ranks that have failed in the same way, whatever their addresses. */
    public static String signature(ProcessState process) {
        RowImage row = row(process).orElseThrow();
        return String.join(
                " ",
                row.text(FaultSchema.KIND),
                Long.toString(row.number(FaultSchema.SIGNAL)),
                Long.toString(row.number(FaultSchema.CODE)),
                row.text(FaultSchema.FRAME));
    }

    /** The monitor that a failed rank had loaded. */
    public static Optional<Path> monitorOf(ProcessState process) {
        return memoryMap(process).pathOf(MonitorBuild.FILE_NAME).map(Path::of);
    }

    static MemoryMap memoryMap(ProcessState process) {
        return new MemoryMap(Proc.lines(process.companion(CompanionFiles.MAPS).toString()));
    }

    private static Optional<RowImage> row(ProcessState process) {
        return process.rows(FaultSchema.TABLE).stream().findFirst();
    }

    private static ProcessState withReport(ProcessState process, FrameNames names) {
        RowImage row = row(process).orElseThrow();
        try {
            if (!NativeReport.isSaved(process.path())) new WatchedReport(process, row, names).save();
            row = NativeReport.load(process.path(), row);
        } catch (IOException | InvalidPathException e) {
            row = row.with(FaultSchema.CAUSE, "a fault whose report cannot be made (" + e.getMessage() + ")");
        }
        boolean attended = process.phase() == Phase.FROZEN
                && (awaitsReport(process)
                        || row.number(FaultSchema.FREEZE_MILLIS) >= 0
                        || !Proc.field(Proc.of(process.pid(), "status"), "TracerPid")
                                .orElse("0")
                                .equals("0"));
        return process.withTable(FaultSchema.TABLE, List.of(row.with(FaultSchema.ATTENDED, attended ? 1 : 0)));
    }
}
