package dev.floe.recordings.trace;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** Chrome's trace format. Each rank is a process in it, and times are given in nanoseconds. */
final class TraceWriter implements Closeable {
    private record Track(int rank, String key) {}

    private final JsonGenerator json;
    private final Map<Track, Integer> tracks = new HashMap<>();
    private final Set<Track> shownCounters = new HashSet<>();
    private final Map<Track, LongStream.Builder> zeroTimes = new HashMap<>();
    private int lastTrack;
    private long overlapping;

    TraceWriter(OutputStream out, int lastRank) throws IOException {
        json = new JsonFactory().createGenerator(out);
        lastTrack = lastRank + 1;
        json.writeStartObject();
        json.writeStringField("displayTimeUnit", "ns");
        json.writeArrayFieldStart("traceEvents");
    }

    void process(int rank, String name) {
        event("M", "process_name", rank, 0, 0, Map.of("name", name));
        event("M", "process_sort_index", rank, 0, 0, Map.of("sort_index", (long) rank));
    }

    /** The track that a key stands for. Viewers take its id to be unique across processes. */
    int track(int rank, String key, String name) {
        Integer known = tracks.get(new Track(rank, key));
        if (known != null) return known;
        tracks.put(new Track(rank, key), ++lastTrack);
        event("M", "thread_name", rank, lastTrack, 0, Map.of("name", name));
        return lastTrack;
    }

    /** Takes samples in any order. A counter appears once it has been other than zero, and then with all its zeros. */
    void counter(String name, int rank, long time, Map<String, Object> values) {
        Track counter = new Track(rank, name);
        if (!shownCounters.contains(counter)) {
            if (values.values().stream().allMatch(value -> value.equals(0L))) {
                zeroTimes.computeIfAbsent(counter, _ -> LongStream.builder()).add(time);
                return;
            }
            shownCounters.add(counter);
            Map<String, Object> zeros = new LinkedHashMap<>(values);
            zeros.replaceAll((_, _) -> 0L);
            LongStream.Builder earlier = zeroTimes.remove(counter);
            for (long at : earlier == null ? new long[0] : earlier.build().toArray())
                event("C", name, rank, 0, at, zeros);
        }
        event("C", name, rank, 0, time, values);
    }

    /** Track 0 is the process itself. */
    void event(String phase, String name, int rank, int track, long time, Map<String, Object> arguments) {
        write(phase, name, rank, track, time, () -> object("args", arguments));
    }

    void slice(String name, int rank, int track, long time, long nanos, Map<String, Object> arguments) {
        write("X", name, rank, track, time, () -> {
            micros("dur", nanos);
            object("args", arguments);
        });
    }

    /** For spans that overlap without nesting, which the slices of one thread may not. */
    void overlapping(String name, int rank, int track, long start, long end, Map<String, Object> arguments) {
        Map<String, Object> id = Map.of("local", "0x" + Long.toHexString(++overlapping));
        for (boolean begin : new boolean[] {true, false}) {
            write(begin ? "b" : "e", name, rank, track, begin ? start : end, () -> {
                object("id2", id);
                object("args", begin ? arguments : Map.of());
            });
        }
    }

    /** One end of a message's arrow, which must lie in a slice. */
    void arrowEnd(boolean sent, long id, int rank, int track, long time) {
        write(sent ? "s" : "f", "message", rank, track, time, () -> {
            json.writeStringField("id", "0x" + Long.toHexString(id));
            if (!sent) json.writeStringField("bp", "e");
        });
    }

    private interface Fields {
        void write() throws IOException;
    }

    // Events are written from the callbacks of their readers, which cannot throw a checked exception.
    private void write(String phase, String name, int rank, int track, long time, Fields others) {
        try {
            json.writeStartObject();
            json.writeStringField("ph", phase);
            json.writeStringField("cat", "floe");
            json.writeStringField("name", name);
            // Viewers keep process 0 for the kernel's idle task.
            json.writeNumberField("pid", rank + 1);
            json.writeNumberField("tid", track == 0 ? rank + 1 : track);
            // Perfetto drops what lies before time 0, as a wait may that began before the recording.
            micros("ts", Math.max(0, time));
            others.write();
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void micros(String field, long nanos) throws IOException {
        json.writeNumberField(field, BigDecimal.valueOf(nanos, 3));
    }

    private void object(String field, Map<String, Object> values) throws IOException {
        json.writeObjectFieldStart(field);
        for (Map.Entry<String, Object> value : values.entrySet())
            json.writeObjectField(value.getKey(), value.getValue());
        json.writeEndObject();
    }

    /** The generator closes the array and the object. */
    @Override
    public void close() throws IOException {
        json.close();
    }
}
