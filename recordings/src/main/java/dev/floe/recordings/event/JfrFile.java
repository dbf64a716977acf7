package dev.floe.recordings.event;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.os.WholeFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import jdk.jfr.EventType;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** A {@code .jfr} file, read as a stream. */
public record JfrFile(Path file) implements EventSource {
    /** Ends the name of a recording that was put together after its process was killed. */
    public static final String RECOVERED = ".recovered.jfr";

    // JFR's parser does not tell its position, so progress is judged from the size of a usual event.
    private static final double BYTES_PER_EVENT = 30;
    private static final int EVENTS_PER_REPORT = 1 << 14;

    public static boolean startsLikeOne(Path file) {
        try (FileChannel channel = FileChannel.open(file)) {
            return ChunkHeader.read(channel, 0).isJfr();
        } catch (IOException unreadable) {
            return false;
        }
    }

    @Override
    public String name() {
        return file.toString();
    }

    @Override
    public Origin origin() {
        return name().endsWith(RECOVERED) ? Origin.RECOVERED : Origin.RECORDING;
    }

    @Override
    public long beginning() {
        return ChunkHeader.startOf(file);
    }

    @Override
    public void read(Consumer<Event> action, DoubleConsumer progress) {
        try (FileChannel channel = FileChannel.open(file)) {
            if (checkFinished(channel)) parse(file, name(), action, progress);
            else readCopy(name(), out -> Repository.copyFlushed(channel, out), action, progress);
        } catch (IOException e) {
            throw new FloeException("cannot read " + file + ": " + Text.reason(e) + ".", e);
        }
    }

    private boolean checkFinished(FileChannel channel) throws IOException {
        long size = channel.size();
        if (size == 0) throw new FloeException(file + " is empty.");
        for (long at = 0; at < size; ) {
            ChunkHeader header = ChunkHeader.read(channel, at);
            if (!header.isJfr()) {
                throw new FloeException(file
                        + (at == 0
                                ? " is neither a JFR recording nor a Floe snapshot."
                                : " is damaged at byte " + at + "."));
            }
            if (header.isTooNew())
                throw new FloeException(file + " is in a newer JFR format. Run Floe on a newer JDK.");
            if (header.size() < ChunkHeader.BYTES || header.size() > size - at) {
                throw new FloeException(file + " is cut short after " + Text.bytes(size) + ". Copy it again.");
            }
            if (!header.isFinished()) return false;
            at += header.size();
        }
        return true;
    }

    /** Reads a recording that must be put together first. */
    static void readCopy(String name, WholeFile.Contents contents, Consumer<Event> action, DoubleConsumer progress) {
        try {
            Path copy = Files.createTempFile("floe-", ".jfr");
            try {
                try (OutputStream out = Files.newOutputStream(copy)) {
                    contents.writeTo(out);
                }
                if (Files.size(copy) == 0)
                    throw new FloeException(name + " holds no events: JFR had flushed none yet.");
                parse(copy, name, action, progress);
            } finally {
                Files.delete(copy);
            }
        } catch (IOException e) {
            throw new FloeException("cannot read " + name + ": " + Text.reason(e) + ".", e);
        }
    }

    private static void parse(Path path, String name, Consumer<Event> action, DoubleConsumer progress)
            throws IOException {
        double expected = (double) Files.size(path) / BYTES_PER_EVENT;
        try (RecordingFile recording = new RecordingFile(path)) {
            Set<Long> waitTypes = recording.readEventTypes().stream()
                    .filter(type -> type.getName().equals("dev.floe.Wait"))
                    .map(EventType::getId)
                    .collect(Collectors.toSet());
            for (long count = 0; recording.hasMoreEvents(); count++) {
                RecordedEvent event = recording.readEvent();
                String type = event.getEventType().getName();
                // Of JFR's hundreds of settings, a reader needs only the threshold of waits.
                boolean isThreshold = type.equals("jdk.ActiveSetting")
                        && waitTypes.contains(event.getLong("id"))
                        && "threshold".equals(event.getString("name"));
                if (isThreshold || Event.isWanted(type)) action.accept(new JfrEvent(event));
                if (count % EVENTS_PER_REPORT == 0) progress.accept(Math.min(1, (double) count / expected));
            }
        } catch (FloeException | UncheckedIOException notTheFiles) {
            throw notTheFiles;
        } catch (IOException | RuntimeException | InternalError | StackOverflowError e) {
            // The parser trusts the file, and fails in any way at all where that is wrong.
            throw new FloeException(name + " is damaged: JFR cannot parse it.", e);
        } catch (OutOfMemoryError e) {
            throw new FloeException(name + " is damaged, or needs more memory than this JVM has.", e);
        }
    }
}
