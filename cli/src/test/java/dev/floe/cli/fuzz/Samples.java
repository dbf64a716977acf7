package dev.floe.cli.fuzz;

import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.StateReader;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Source;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.Reading;
import dev.floe.recordings.snapshot.SnapshotFile;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;

/** Real inputs of each kind, taken from this process while it has a busy worker. */
final class Samples {
    final byte[] address;
    final byte[] key;
    final byte[] snapshot;
    final MemorySegment state;

    /** Where the state file holds something, as offsets of words. */
    final long[] usedWords;

    Samples(Path scratch) throws IOException {
        Catalog.declareVariables();
        Registry.global().set("memory_leaks", "ignore", Source.API);
        try (LocalWorker worker = Catalog.openWorker(false)) {
            address = worker.address();
            key = worker.memory().register(MemorySegment.ofArray(new long[1])).key();
        }
        try (BusyWorker _ = new BusyWorker()) {
            state = Arena.global().allocate(Files.size(StateFile.current().path()), Long.BYTES);
            state.copyFrom(
                    MemorySegment.ofArray(Files.readAllBytes(StateFile.current().path())));
        }
        usedWords = LongStream.range(0, state.byteSize() / Long.BYTES)
                .filter(word -> state.getAtIndex(ValueLayout.JAVA_LONG, word) != 0)
                .map(word -> word * Long.BYTES)
                .toArray();
        StateImage image = StateReader.read(
                state, table -> List.of("workers", "queues", "endpoints").contains(table));
        SnapshotFile.write(
                scratch, new Capture(List.of(new Reading(image, Phase.RUNNING, 0, "a.state", "")), List.of()));
        try (InputStream in = new GZIPInputStream(Files.newInputStream(scratch))) {
            snapshot = in.readAllBytes();
        }
    }
}
