package dev.floe.probes.process;

import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.Reading;
import dev.floe.probes.model.SharedVariables;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A capture as one line of text, which is how it travels from another host through a remote shell. */
public final class CaptureLine {
    private static final String MARK = "floe-capture:";
    private static final String PREFIX = MARK + "1:";
    private static final int MAX_BYTES = 1 << 28;

    private CaptureLine() {}

    public static String encode(Capture capture) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(bytes)))) {
            out.writeInt(capture.readings().size());
            for (Reading reading : SharedVariables.shrink(capture.readings())) write(reading, out);
            out.writeInt(capture.gaps().size());
            for (Gap gap : capture.gaps()) {
                out.writeUTF(gap.file());
                out.writeUTF(gap.problem());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return PREFIX + Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static void write(Reading reading, DataOutputStream out) throws IOException {
        out.writeInt(reading.image().tables().size());
        for (TableImage table : reading.image().tables()) {
            out.writeUTF(table.name());
            out.writeInt(table.rows().size());
            for (RowImage row : table.rows()) write(row, out);
            out.writeLong(table.leftOut());
            out.writeInt(table.torn());
        }
        out.writeUTF(reading.phase().label());
        out.writeLong(reading.readAt());
        out.writeUTF(reading.path());
    }

    private static void write(RowImage row, DataOutputStream out) throws IOException {
        out.writeInt(row.values().size());
        for (Map.Entry<String, Object> cell : row.values().entrySet()) {
            out.writeUTF(cell.getKey());
            out.writeBoolean(cell.getValue() instanceof Number);
            if (cell.getValue() instanceof Number number) out.writeLong(number.longValue());
            else writeLongText(cell.getValue().toString(), out);
        }
    }

    // writeUTF stops at 64 KiB, and a thread dump may not.
    private static void writeLongText(String text, DataOutputStream out) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readLongText(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > in.available()) throw new IOException("it is damaged");
        return new String(in.readNBytes(length), StandardCharsets.UTF_8);
    }

    /** Tells a capture from whatever else a login prints. */
    static boolean isIn(String line) {
        return line.contains(MARK);
    }

    static Capture decode(String line, String host) throws IOException {
        int start = line.indexOf(PREFIX);
        if (start < 0) throw new IOException("its Floe is a later release than this one");
        DataInputStream in = unpack(line.substring(start + PREFIX.length()).strip());
        List<Reading> readings = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            readings.add(new Reading(readImage(in), Phase.ofLabel(in.readUTF()), in.readLong(), in.readUTF(), host));
        }
        List<Gap> gaps = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) gaps.add(new Gap(host, in.readUTF(), in.readUTF()));
        return new Capture(SharedVariables.expand(readings), gaps);
    }

    private static DataInputStream unpack(String text) throws IOException {
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return new DataInputStream(new ByteArrayInputStream(in.readNBytes(MAX_BYTES)));
        } catch (IllegalArgumentException e) {
            throw new IOException("it is not base 64", e);
        }
    }

    private static StateImage readImage(DataInputStream in) throws IOException {
        List<TableImage> tables = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            String name = in.readUTF();
            List<RowImage> rows = new ArrayList<>();
            for (int rowsLeft = in.readInt(); rowsLeft > 0; rowsLeft--) rows.add(readRow(in));
            tables.add(new TableImage(name, List.copyOf(rows), in.readLong(), in.readInt()));
        }
        return new StateImage(List.copyOf(tables));
    }

    private static RowImage readRow(DataInputStream in) throws IOException {
        Map<String, Object> values = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.put(in.readUTF(), in.readBoolean() ? Long.valueOf(in.readLong()) : readLongText(in));
        }
        return new RowImage(Collections.unmodifiableMap(values));
    }
}
