package dev.floe.testing.contract;

import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.pattern;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Group;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import dev.floe.engine.datatype.Datatype;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Datatypes and collectives. Their own tests go deeper; these show that each transport carries them. */
public final class GroupContract {
    private GroupContract() {}

    public static void aDatatypeLeavesItsGapsAlone(Party party) {
        for (int count : new int[] {10, 50_000}) {
            long[] source = new long[3 * count];
            long[] target = new long[2 * count];
            Arrays.setAll(source, i -> i + 1);
            Payload everyThird = Datatype.vector(count, 1, 3, Datatype.LONG).over(MemorySegment.ofArray(source), 1);
            Payload everyOther = Datatype.vector(count, 1, 2, Datatype.LONG).over(MemorySegment.ofArray(target), 1);
            Request send = party.group().isend(party.next(), 30, everyThird);
            party.group().receive(party.previous(), 30, everyOther);
            send.await();
            assertThat(target)
                    .isEqualTo(IntStream.range(0, 2 * count)
                            .mapToLong(i -> i % 2 == 0 ? i / 2 * 3L + 1 : 0)
                            .toArray());
        }
    }

    public static void collectivesAgreeAndMatchNoWildcard(Party party) {
        Request wildcard = party.group().ireceive(Messenger.ANY_SOURCE, Messenger.ANY_TAG, blank(8, true));
        try (Group reversed = party.group().split(0, -party.group().rank())) {
            assertThat(reversed.rank())
                    .isEqualTo(reversed.size() - 1 - party.group().rank());
            for (int bytes : new int[] {8, 400_000}) {
                runCollectives(party.group(), bytes);
                runCollectives(reversed, bytes);
            }
        }
        assertThat(wildcard.cancel()).isTrue();
        Party.failureOf(wildcard);
    }

    private static void runCollectives(Group group, int bytes) {
        int size = group.size();
        MemorySegment all = blank((long) bytes * size, false);
        group.allgather(pattern(group.rank(), bytes, true), all);
        MemorySegment swapped = blank(all.byteSize(), false);
        group.allToAll(all, swapped);
        group.gather(0, swapped.asSlice(0, bytes), all.fill((byte) 0));
        group.broadcast(0, all);
        for (int rank = 0; rank < size; rank++) assertPattern(all.asSlice((long) rank * bytes, bytes), rank);
        MemorySegment part = blank(bytes, true);
        group.scatter(size - 1, all, part);
        assertPattern(part, group.rank());

        long[] values = new long[bytes / 8];
        Arrays.fill(values, group.rank() + 1);
        group.allreduce(MemorySegment.ofArray(values), Reduction.sum(ValueLayout.JAVA_LONG));
        assertThat(Arrays.stream(values).distinct()).containsExactly(size * (size + 1L) / 2);
    }
}
