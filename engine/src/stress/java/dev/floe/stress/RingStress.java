package dev.floe.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.ring.RingLink;
import dev.floe.engine.ring.RingReader;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A writer laps a ring while its reader follows, by polling and by taking, and counts whole and damaged frames. */
@JCStressTest
@Outcome(id = "24, 0", expect = ACCEPTABLE, desc = "Every frame came whole and in order.")
@State
public class RingStress implements Peer {
    private static final RingLayout LAYOUT = new RingLayout(8, 1024);
    private static final int FRAMES = 24;
    // Frames of one slot, of a whole line, and of the data area.
    private static final int[] LENGTHS = {8, 120, 16, 40, 120};

    private final MemorySegment memory = Arena.ofAuto().allocate(LAYOUT.totalBytes(), 64);
    private final RingLink link = new RingLink(memory.address(), LAYOUT, () -> {});
    private final RingReader reader = new RingReader(memory.address(), LAYOUT, this, () -> {});
    private int whole;
    private int damaged;

    private static int lengthOf(int frame) {
        return LENGTHS[frame % LENGTHS.length];
    }

    @Actor
    public void write() {
        MemorySegment payload = MemorySegment.ofArray(new byte[120]);
        for (int frame = 0; frame < FRAMES; frame++) {
            payload.fill((byte) (frame + 1));
            while (link.send(frame, frame, payload, 0, lengthOf(frame), false) == Link.Outcome.FULL) Thread.yield();
        }
    }

    @Actor
    public void read(II_Result result) {
        MemorySegment taken = MemorySegment.ofArray(new byte[120]);
        for (int frame = 0; frame < FRAMES; frame = whole + damaged) {
            if (take(frame, taken)) receive(frame, frame, taken, 0, lengthOf(frame));
            else if (reader.poll() == 0) Thread.yield();
        }
        result.r1 = whole;
        result.r2 = damaged;
    }

    private boolean take(int frame, MemorySegment target) {
        return switch (frame % 3) {
            case 0 -> reader.takeTiny(frame, frame, target, lengthOf(frame));
            case 1 -> reader.take(frame, frame, target, 0, target.byteSize(), true) == lengthOf(frame);
            default -> false;
        };
    }

    @Override
    public boolean receive(int header, long word, MemorySegment data, long offset, int length) {
        int frame = whole + damaged;
        boolean right = header == frame && word == frame && length == lengthOf(frame);
        for (int i = 0; i < length; i++) right &= data.get(ValueLayout.JAVA_BYTE, offset + i) == frame + 1;
        if (right) whole++;
        else damaged++;
        return true;
    }

    @Override
    public int receiveFrom(int header, long word, Source source, int length) {
        return -1;
    }

    @Override
    public void lost(String reason) {
        damaged++;
    }

    @Override
    public long id() {
        return 1;
    }

    @Override
    public long localId() {
        return 0;
    }

    @Override
    public boolean isSelf() {
        return false;
    }
}
