package dev.floe.probes.debug;

import dev.floe.engine.fault.Companions;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a process's faults. It needs no help from the process. */
public final class FaultReader {
    private static final String TABLE = "faults";

    private FaultReader() {}

    /** The faults in an image, the earliest first. */
    public static List<RankFault> read(StateImage image) {
        List<RowImage> rows = image.table(TABLE).rows();
        if (rows.isEmpty()) return List.of();
        return rows.stream()
                .sorted(Comparator.comparingLong(row -> row.number("number")))
                .map(RankFault::of)
                .toList();
    }

    /** Whether a living process is frozen. After a native fault only this tells, and not its state file. */
    public static boolean isFrozen(Path stateFile) {
        return Files.exists(FloeDirectory.companion(stateFile, Companions.FROZEN));
    }

    /** Adds the report of a native fault, which lies beside the state file because the process cannot write it. */
    public static StateImage complete(Path stateFile, StateImage image) {
        Optional<RankFault> found = NativeReport.find(stateFile, image);
        if (found.isEmpty()) return image;
        RankFault fault = found.get();
        List<RowImage> rows = new ArrayList<>(image.table(TABLE).rows());
        rows.removeIf(row -> RankFault.of(row).isNative());
        long last = rows.stream().mapToLong(row -> row.number("number")).max().orElse(0);
        rows.add(new RowImage(Map.of(
                "number", last + 1,
                "kind", fault.kind(),
                "at", fault.at(),
                "thread", fault.thread(),
                "cause", fault.cause(),
                "frame", fault.frame(),
                "report", fault.report())));
        return withTable(image, TABLE, rows);
    }

    static StateImage withTable(StateImage image, String name, List<RowImage> rows) {
        List<TableImage> tables = new ArrayList<>(image.tables());
        tables.removeIf(table -> table.name().equals(name));
        tables.add(new TableImage(name, rows, 0, 0));
        return new StateImage(tables);
    }

    /** A column of the row in which a process says where its error log and its sources are. */
    static String hint(StateImage image, String column) {
        List<RowImage> rows = image.table("debugging").rows();
        return rows.isEmpty() ? "" : rows.getFirst().text(column);
    }
}
