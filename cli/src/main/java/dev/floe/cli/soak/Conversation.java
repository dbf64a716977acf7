package dev.floe.cli.soak;

import dev.floe.engine.api.ActiveMessage;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Memory;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/**
 * One connection's traffic. Both ends draw the same services, sizes and bytes from one seed, so a byte that is wrong,
 * lost, doubled or out of order fails a comparison.
 */
final class Conversation implements AutoCloseable {
    static final int HANDLER = 1;

    private static final int MAX_LENGTH = 1 << 21;
    private static final int MAX_ROUNDS = 400;
    private static final int MAX_BURST = 16;
    private static final MemorySegment BYTES = Arena.global()
            .allocateFrom(ValueLayout.JAVA_BYTE, randomBytes(2 * MAX_LENGTH))
            .asReadOnly();
    private static final long OPENING = 0;
    private static final long DATA = 1;
    private static final long DONE = 2;

    private enum Way {
        TAGGED,
        ACTIVE_MESSAGE,
        STREAM,
        REMOTE_MEMORY
    }

    private record Round(Way way, MemorySegment data, int copies) {}

    private final Memory memory;
    private final Endpoint endpoint;
    private final MemorySegment buffer;
    private volatile CompletableFuture<Status> activeMessage = CompletableFuture.completedFuture(Status.NONE);

    Conversation(Memory memory, Endpoint endpoint) {
        this.memory = memory;
        this.endpoint = endpoint;
        buffer = memory.allocate(MAX_LENGTH);
    }

    /** The same in every process. */
    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new SplittableRandom(0).nextBytes(bytes);
        return bytes;
    }

    private static List<Round> rounds(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Round> rounds = new ArrayList<>();
        for (int left = 1 + random.nextInt(MAX_ROUNDS); left > 0; left--) {
            int length = 1 + random.nextInt(MAX_LENGTH >> random.nextInt(20));
            Way way = Way.values()[random.nextInt(Way.values().length)];
            int copies = way == Way.TAGGED && length < 1 << 17 ? 1 + random.nextInt(MAX_BURST) : 1;
            rounds.add(new Round(way, BYTES.asSlice(random.nextInt(MAX_LENGTH - MAX_BURST), length), copies));
        }
        return rounds;
    }

    // Each message of a burst differs from the one before.
    private static MemorySegment copy(Round round, int index) {
        return BYTES.asSlice(round.data.address() - BYTES.address() + index, round.data.byteSize());
    }

    /** The caller's part. It gives the bytes that were compared at both ends. */
    long lead(long seed) {
        endpoint.send(OPENING, MemorySegment.ofArray(new long[] {seed}));
        byte[] key = new byte[Region.MAX_KEY_BYTES];
        endpoint.receive(OPENING, MemorySegment.ofArray(key));
        long bytes = 0;
        try (RemoteRegion remote = endpoint.unpack(key)) {
            for (Round round : rounds(seed)) {
                MemorySegment echo = buffer.asSlice(0, round.data.byteSize());
                transmit(round, remote);
                endpoint.send(DONE, MemorySegment.NULL);
                long length = endpoint.receive(DATA, buffer).length();
                compare(buffer.asSlice(0, length), copy(round, round.copies - 1), "an echo");
                if (round.way == Way.REMOTE_MEMORY) {
                    remote.get(0, echo.fill((byte) 0));
                    compare(echo, round.data, "a get");
                }
                bytes += (round.copies + 1) * length;
            }
        }
        endpoint.send(DONE, MemorySegment.NULL);
        return bytes;
    }

    private void transmit(Round round, RemoteRegion remote) {
        switch (round.way) {
            case TAGGED -> {
                for (int i = 0; i < round.copies; i++)
                    endpoint.isend(DATA, copy(round, i)).whenDone((_, _) -> {});
            }
            case ACTIVE_MESSAGE -> endpoint.sendMessage(HANDLER, MemorySegment.NULL, round.data);
            case STREAM -> endpoint.stream().write(round.data);
            case REMOTE_MEMORY -> remote.put(0, round.data);
        }
    }

    /** The listener's part. */
    void follow() {
        long[] seed = new long[1];
        endpoint.receive(OPENING, MemorySegment.ofArray(seed));
        try (Region region = memory.register("soak", buffer, Region.Access.READ_WRITE)) {
            endpoint.send(OPENING, MemorySegment.ofArray(region.key()));
            for (Round round : rounds(seed[0])) {
                MemorySegment arrived = take(round);
                // A copy, since the caller may start its next put as soon as it has the echo.
                endpoint.send(DATA, MemorySegment.ofArray(arrived.toArray(ValueLayout.JAVA_BYTE)));
            }
            awaitDone();
        }
    }

    private MemorySegment take(Round round) {
        MemorySegment arrived = buffer.asSlice(0, round.data.byteSize());
        if (round.way == Way.STREAM) endpoint.stream().readFully(arrived);
        for (int i = 0; round.way == Way.TAGGED && i < round.copies; i++) {
            compare(buffer.asSlice(0, endpoint.receive(DATA, buffer).length()), copy(round, i), "a tagged message");
        }
        awaitDone();
        awaitActiveMessage();
        compare(arrived, copy(round, round.copies - 1), "a transfer by " + round.way);
        return arrived;
    }

    private void awaitDone() {
        endpoint.receive(DONE, MemorySegment.ofArray(new byte[0]));
    }

    void accept(ActiveMessage message) {
        activeMessage = message.receiveInto(buffer).toFuture();
    }

    private void awaitActiveMessage() {
        if (activeMessage.handle((_, failure) -> failure).join() instanceof RequestException failure) throw failure;
    }

    private void compare(MemorySegment actual, MemorySegment expected, String what) {
        long at = actual.mismatch(expected);
        if (at < 0) return;
        throw new IllegalStateException(
                "wrong byte at " + at + " of " + expected.byteSize() + " in " + what + " over " + endpoint.transport());
    }

    @Override
    public void close() {
        endpoint.close();
        memory.free(buffer);
    }
}
