package dev.floe.recordings.event;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.event.Recorder;
import dev.floe.engine.schema.RecorderSchema;
import dev.floe.probes.model.ProcessState;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/** The folder in which JFR keeps a process's chunks. It can be read while the process runs, and after it was killed. */
public record Repository(Path folder) implements EventSource {
    private static final int HEADER_ATTEMPTS = 100;

    /** The folder of a process of this host, if it has ever recorded. */
    public static Optional<Repository> of(ProcessState process) {
        return process.reading().image().table(RecorderSchema.TABLE).rows().stream()
                .map(row -> row.text(RecorderSchema.REPOSITORY))
                .filter(path -> !path.isEmpty())
                .map(path -> new Repository(Path.of(path)))
                .findFirst();
    }

    /** The chunks, oldest first; none if the folder is gone. */
    public List<Path> chunks() {
        return filesIn(folder, ".jfr");
    }

    /** The links that a folder of recordings has to the repositories of those that were never written. */
    public static List<Path> unfinishedIn(Path folder) {
        return filesIn(folder, ".jfr" + Recorder.UNFINISHED);
    }

    private static List<Path> filesIn(Path folder, String suffix) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        } catch (IOException gone) {
            return List.of();
        }
    }

    /** Writes what has been flushed of some chunks as a recording. */
    public static void copy(List<Path> chunks, OutputStream out) throws IOException {
        for (Path chunk : chunks) {
            try (FileChannel file = FileChannel.open(chunk)) {
                copyFlushed(file, out);
            } catch (NoSuchFileException _) {
                // The process has just dropped its oldest chunk.
            }
        }
    }

    /** Also takes a row of chunks, as in the file that the JVM writes when it crashes. */
    static void copyFlushed(FileChannel file, OutputStream out) throws IOException {
        long start = 0;
        for (ChunkHeader header = steadyHeader(file, 0);
                header.isJfr() && header.hasEvents() && header.size() <= file.size() - start;
                header = steadyHeader(file, start)) {
            out.write(header.asFinished());
            long end = start + header.size();
            for (long at = start + ChunkHeader.BYTES; at < end; ) {
                long count = file.transferTo(at, end - at, Channels.newChannel(out));
                if (count == 0) throw new EOFException("it shrank while it was read");
                at += count;
            }
            start = end;
            if (!header.isFinished()) break;
        }
    }

    private static ChunkHeader steadyHeader(FileChannel file, long position) throws IOException {
        ChunkHeader header = ChunkHeader.read(file, position);
        for (int attempt = 0; attempt < HEADER_ATTEMPTS; attempt++) {
            ChunkHeader again = ChunkHeader.read(file, position);
            if (again.equals(header) && !again.isUpdating()) break;
            header = again;
        }
        return header;
    }

    @Override
    public String name() {
        return folder.toString();
    }

    @Override
    public Origin origin() {
        return Origin.RECOVERED;
    }

    @Override
    public long beginning() {
        return chunks().stream().findFirst().map(ChunkHeader::startOf).orElse(0L);
    }

    @Override
    public void read(Consumer<Event> action, DoubleConsumer progress) {
        List<Path> chunks = chunks();
        if (chunks.isEmpty()) {
            throw new FloeException(folder
                    + " leads to no events. Its process was killed or still runs; read it on that process's host.");
        }
        JfrFile.readCopy(name(), out -> copy(chunks, out), action, progress);
    }

    /** Reads only the last few chunks. */
    public void readNewest(int count, Consumer<Event> action) {
        List<Path> chunks = chunks();
        List<Path> newest = chunks.subList(Math.max(0, chunks.size() - count), chunks.size());
        JfrFile.readCopy(name(), out -> copy(newest, out), action, _ -> {});
    }
}
