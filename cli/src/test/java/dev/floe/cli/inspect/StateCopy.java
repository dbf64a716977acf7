package dev.floe.cli.inspect;

import dev.floe.testing.Child;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/** A copy of a state file that stands for another rank of a larger job. Columns are named as {@code table.column}. */
public final class StateCopy {
    private record Cells(int first, int rowBytes, int rows) {}

    private final MappedByteBuffer bytes;
    private final Map<String, Cells> columns = new HashMap<>();

    private StateCopy(MappedByteBuffer bytes) {
        this.bytes = bytes;
        bytes.order(ByteOrder.LITTLE_ENDIAN);
        for (int table = 1; table <= bytes.getLong(16); table++) {
            int start = (int) bytes.getLong(64 * table);
            byte[] description = new byte[4096];
            bytes.get(start, description);
            List<String> lines = new String(description, StandardCharsets.UTF_8)
                    .trim()
                    .lines()
                    .toList();
            for (String line : lines.subList(1, lines.size())) {
                String[] words = line.split(" ", -1);
                int first = start + description.length + Integer.parseInt(words[2]);
                columns.put(
                        lines.getFirst() + "." + words[0],
                        new Cells(first, (int) bytes.getLong(64 * table + 8), (int) bytes.getLong(64 * table + 24)));
            }
        }
    }

    public static StateCopy of(Path original, Path folder, int rank, int size) throws IOException {
        Path file = folder.resolve(rank + ".state");
        Child.run(Map.of(), List.of("cp", "--sparse=always", original.toString(), file.toString()));
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            StateCopy copy = new StateCopy(channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size()));
            copy.set("process.rank", rank);
            copy.set("process.size", size);
            return copy;
        }
    }

    /** Sets a column of the first row. */
    public void set(String column, long value) {
        bytes.putLong(columns.get(column).first, value);
    }

    /** Changes a column of every row. */
    public void change(String column, LongUnaryOperator change) {
        Cells cells = columns.get(column);
        for (int row = 0; row < cells.rows; row++) {
            int place = cells.first + row * cells.rowBytes;
            bytes.putLong(place, change.applyAsLong(bytes.getLong(place)));
        }
    }
}
