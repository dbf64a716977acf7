package dev.floe.engine.transport;

import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.ring.RingReader;
import dev.floe.engine.spi.Peer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;

/** Plays the writer of a ring. For each slot the input has a choice of lap and reader, a header and a length. */
public final class RingFuzzing {
    private static final RingLayout LAYOUT = new RingLayout(8, RingLayout.MIN_DATA_BYTES);
    private static final MemorySegment RING = Arena.global().allocate(LAYOUT.totalBytes(), RingLayout.LINE_BYTES);
    private static final MemorySegment TARGET = Arena.global().allocate(LAYOUT.dataBytes());
    private static final int TAKE = 1;
    private static final int TAKE_TINY = 2;
    private static final int WRONG_LAP = 4;

    private RingFuzzing() {}

    public static List<byte[]> seeds() {
        ByteBuffer slots = ByteBuffer.allocate(200);
        int[] lengths = {0, RingLayout.INLINE_BYTES, 100, LAYOUT.maxPayload(), RingLayout.SLOT_INLINE_BYTES};
        for (int i = 0; slots.hasRemaining(); i++) slots.put((byte) (i & TAKE)).putInt(lengths[i % lengths.length]);
        return List.of(slots.array());
    }

    public static void feed(byte[] input, Function<MemorySegment, Peer> watcher) {
        RING.asSlice(0, LAYOUT.dataOffset()).fill((byte) 0);
        RingReader reader = new RingReader(RING.address(), LAYOUT, watcher.apply(RING), () -> {});
        for (ByteBuffer slots = ByteBuffer.wrap(input); slots.remaining() > Integer.BYTES; ) {
            int choice = slots.get();
            int headerAndLength = slots.getInt();
            int header = headerAndLength >>> 24;
            long length = headerAndLength & RingLayout.LENGTH_MASK;
            long lap =
                    (choice & WRONG_LAP) == 0 ? LAYOUT.lap(reader.position()) : (long) choice << RingLayout.LAP_SHIFT;
            long slot = LAYOUT.slotOffset(reader.position());
            RING.set(ValueLayout.JAVA_LONG, slot, RingLayout.commitWord(lap, header, length));
            if ((choice & TAKE_TINY) != 0 && reader.takeTiny(0, 0, TARGET, length)) continue;
            if ((choice & TAKE) == 0) reader.poll();
            else if (reader.take(0, 0, TARGET, 0, TARGET.byteSize(), false) > LAYOUT.maxPayload())
                throw new AssertionError("a frame was taken that is longer than the ring allows");
        }
    }
}
