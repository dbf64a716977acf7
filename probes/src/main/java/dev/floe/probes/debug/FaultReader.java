package dev.floe.probes.debug;

import dev.floe.engine.fault.CompanionFiles;
import dev.floe.engine.schema.DebuggingSchema;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.schema.TextColumn;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.probes.model.Reading;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads what a failed process left beside its state file. */
public final class FaultReader {

    private FaultReader() {}

    /** Whether a living process is frozen. After a native fault only this tells, and not its state file. */
    public static boolean isFrozen(Path stateFile) {
        return Files.exists(FloeDirectory.companion(stateFile, CompanionFiles.FROZEN));
    }

    /** Adds the report of a native fault, which lies beside the state file because the process cannot write it. */
    public static Reading complete(Reading reading) {
        StateImage image = reading.image();
        Optional<RowImage> found = NativeReport.find(Path.of(reading.path()), image);
        if (found.isEmpty()) return reading;
        List<RowImage> rows = new ArrayList<>(image.table(FaultSchema.TABLE).rows());
        rows.removeIf(FaultReader::isNative);
        long last = rows.stream()
                .mapToLong(row -> row.number(FaultSchema.NUMBER))
                .max()
                .orElse(0);
        rows.add(found.get().with(FaultSchema.NUMBER, last + 1).with(FaultSchema.KIND, FaultSchema.Kind.NATIVE));
        return reading.withTable(FaultSchema.TABLE, rows);
    }

    /** The row that a process writes about its native fault. Its report holds only the last operations. */
    static Optional<RowImage> nativeRow(StateImage image) {
        return image.table(FaultSchema.TABLE).rows().stream()
                .filter(FaultReader::isNative)
                .findFirst();
    }

    private static boolean isNative(RowImage row) {
        return row.text(FaultSchema.KIND).equals("native");
    }

    /** A column of the row in which a process says where its error log and its sources are. */
    static String hint(StateImage image, TextColumn column) {
        List<RowImage> rows = image.table(DebuggingSchema.TABLE).rows();
        return rows.isEmpty() ? "" : rows.getFirst().text(column);
    }
}
