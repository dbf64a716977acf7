package dev.floe.engine.api;

import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.failureOf;
import static dev.floe.testing.contract.Party.pattern;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.testing.Ranks;
import dev.floe.testing.Ranks.Rank;
import dev.floe.testing.contract.Party;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The calls of an endpoint that do not depend on its transport. */
class EndpointTest {
    private static Payload inTwo(MemorySegment whole) {
        return Payload.of(List.of(whole.asSlice(0, 3), MemorySegment.NULL, whole.asSlice(3)));
    }

    private static Endpoint other(Rank rank) {
        return rank.endpoint(1 - rank.rank());
    }

    @Test
    void scatteredDataArrivesInScatteredMemory() {
        Ranks.run(2, "shm", rank -> {
            for (int length : new int[] {10, 200_000}) {
                MemorySegment buffer = blank(length, true);
                Request receive = other(rank).ireceive(5, inTwo(buffer));
                other(rank).isend(5, inTwo(pattern(length, length, false))).await();
                assertThat(receive.await()).isEqualTo(new Status(other(rank).id(), 5, length));
                assertPattern(buffer, length);
            }
        });
    }

    @Test
    void aSynchronousSendWaitsForItsReceive() {
        Ranks.run(2, "shm", rank -> {
            int peer = other(rank).id();
            Request plain = other(rank).issend(1, pattern(1, 8, true));
            Request scattered = rank.issend(peer, 2, inTwo(pattern(2, 8, true)));
            rank.barrier();
            assertThat(List.of(plain.test(), scattered.test())).containsOnly(false);
            rank.barrier();
            MemorySegment buffer = blank(8, false);
            for (int tag = 1; tag <= 2; tag++) {
                other(rank).receive(tag, buffer);
                assertPattern(buffer, tag);
            }
            plain.await();
            scattered.await();
        });
    }

    @Test
    void failuresMessagesAndRegionsSayWhatTheyAre() {
        Ranks.run(2, "shm", rank -> {
            List<Integer> ids = new ArrayList<>();
            rank.worker().onMessage(9, message -> ids.add(message.id()));
            Region region = rank.worker().memory().register("ledger", rank.allocate(64), Region.Access.READ_ONLY);
            byte[] key = new byte[Region.MAX_KEY_BYTES];
            other(rank).send(1, MemorySegment.ofArray(region.key()));
            other(rank).receive(1, MemorySegment.ofArray(key));
            RemoteRegion remote = other(rank).unpack(key);
            assertThat(List.of(remote.name(), remote.length(), remote.access()))
                    .isEqualTo(List.of("ledger", 64L, Region.Access.READ_ONLY));
            assertThat(failureOf(remote.iput(0, blank(8, true))).peer())
                    .isEqualTo(other(rank).id());
            other(rank).sendMessage(9, MemorySegment.NULL, MemorySegment.NULL);
            new Party(rank, rank.worker()).driveUntil(() -> ids.contains(9));
            rank.barrier();
            region.close();
        });
    }

    @Test
    void aClosedStreamEndsItsReaderAndDropsWhatStillComes() {
        Ranks.run(2, "shm", rank -> {
            ByteStream stream = other(rank).stream();
            if (rank.rank() == 0) {
                stream.close();
                assertThat(stream.isOpen()).isFalse();
                assertThatThrownBy(() -> stream.read(ByteBuffer.allocate(1)))
                        .isInstanceOf(ClosedChannelException.class);
            } else {
                assertThat(stream.read(blank(1, true))).isEqualTo(-1);
                stream.write(blank(3 << 20, true));
            }
            rank.barrier();
        });
    }
}
