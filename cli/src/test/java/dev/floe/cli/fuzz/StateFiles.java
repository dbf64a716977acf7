package dev.floe.cli.fuzz;

import dev.floe.engine.state.StateFuzzing;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.StateReader;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.Reading;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The input is a phase and a list of edits to the state file of a deadlocked rank. What can still be read is judged
 * together with the rank's peer.
 */
final class StateFiles implements Parser {
    private static final int LINE_BYTES = 64;

    private final MemorySegment original =
            StateFuzzing.shrink(MemorySegment.ofArray(StalledJob.unpack(StalledJob.SECOND_RANK)), StalledJob.MAX_ROWS);
    private final MemorySegment file = Arena.ofAuto().allocate(original.byteSize(), Long.BYTES);
    private final Reading first;

    /** The offset of every word in a cache line that holds something. */
    private final long[] words = LongStream.range(0, original.byteSize() / LINE_BYTES)
            .map(line -> line * LINE_BYTES)
            .filter(line -> original.asSlice(line, LINE_BYTES).mismatch(file.asSlice(line, LINE_BYTES)) >= 0)
            .flatMap(line -> LongStream.iterate(line, word -> word < line + LINE_BYTES, word -> word + Long.BYTES))
            .toArray();

    StateFiles() throws IOException {
        first = StalledJob.firstRank();
    }

    @Override
    public List<byte[]> seeds() {
        return StalledJob.randomEdits();
    }

    @Override
    public void feed(byte[] input) {
        if (input.length == 0) return;
        Phase phase = Phase.values()[(input[0] & 0xff) % Phase.values().length];
        MemorySegment edited = edit(ByteBuffer.wrap(input, 1, input.length - 1));
        Parser.unlessRefused(() -> StateReader.read(edited, _ -> true)).ifPresent(image -> examine(image, phase));
    }

    private MemorySegment edit(ByteBuffer edits) {
        long size = file.copyFrom(original).byteSize();
        while (edits.remaining() >= StalledJob.EDIT_BYTES) {
            long offset = words[edits.getChar() % words.length];
            int how = edits.get() & 0xff;
            byte value = edits.get();
            long word = file.get(ValueLayout.JAVA_LONG, offset);
            if (how == 0xfe) size = offset + (value & 7);
            else if (how >= 0xc0) file.set(ValueLayout.JAVA_LONG, offset, word + value);
            else if (how >= 0x80) file.set(ValueLayout.JAVA_BYTE, offset + how % Long.BYTES, value);
            else file.set(ValueLayout.JAVA_LONG, offset, StalledJob.widen(value));
        }
        return file.asSlice(0, size);
    }

    private void examine(StateImage image, Phase phase) {
        Reading second = new Reading(image, phase, first.readAt(), "a.state", "");
        StalledJob.examine(new Capture(List.of(first, second), List.of()));
    }
}
