package dev.floe.testing.contract;

import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.pattern;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.ByteStream;
import dev.floe.engine.api.Request;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Byte streams. Ending a stream is for good, so one scenario takes it from start to end. */
public final class StreamContract {
    private static final int TOTAL = 5_000_000;

    private StreamContract() {}

    public static void aStreamKeepsItsBytesAndHoldsItsWriterBack(Party party) throws IOException {
        ByteStream out = party.toNext().stream();
        ByteStream in = party.toPrevious().stream();
        assertThat(out.write(ByteBuffer.wrap(new byte[] {1, 2, 3}))).isEqualTo(3);
        ByteBuffer first = ByteBuffer.allocate(3);
        while (first.hasRemaining()) in.read(first);
        assertThat(first.array()).containsExactly(1, 2, 3);

        MemorySegment source = pattern(11, TOTAL, false);
        Random random = new Random(party.group().rank());
        List<Request> writes = new ArrayList<>();
        for (int at = 0, size; at < TOTAL; at += size) {
            size = Math.min(TOTAL - at, random.nextInt(1 << random.nextInt(19)));
            writes.add(out.iwrite(source.asSlice(at, size)));
        }
        out.shutdownOutput();
        assertThat(writes.getLast().test(Duration.ofMillis(20))).isFalse();
        party.group().barrier();

        MemorySegment target = blank(TOTAL, true);
        for (int at = 0, size; at < TOTAL; at += size) {
            size = Math.min(TOTAL - at, random.nextInt(1 << random.nextInt(19)));
            in.readFully(target.asSlice(at, size));
        }
        writes.forEach(Request::await);
        assertPattern(target, 11);
        assertThat(in.read(ByteBuffer.allocate(1))).isEqualTo(-1);
        assertThatThrownBy(() -> out.write(ByteBuffer.allocate(1))).isInstanceOf(ClosedChannelException.class);
    }
}
