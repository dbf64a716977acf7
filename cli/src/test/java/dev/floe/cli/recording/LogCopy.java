package dev.floe.cli.recording;

import dev.floe.probes.calls.CallLogFormat;
import dev.floe.probes.calls.CallLogFormat.Header;
import dev.floe.probes.calls.CallLogFormat.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntConsumer;
import java.util.function.LongUnaryOperator;

/** A changed copy of a log of the stored ring job, in which rank 2 of 3 is late to each {@code MPI_Allreduce}. */
final class LogCopy {
    static final Path STORED = Path.of("src/test/resources/formats/1/ring");
    private static final int TEXTS = Header.values().length;
    /** Where the arguments of {@code MPI_Sendrecv} are in its record, which no other call's is as long as. */
    private static final int PEER = 6, SOURCE = 11, SENDRECV_WORDS = 15;

    final long[] words;

    LogCopy(int rank) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(STORED.resolve("ring." + rank + CallLogFormat.SUFFIX)));
        words = new long[bytes.limit() / 8];
        bytes.order(ByteOrder.nativeOrder()).asLongBuffer().get(words);
    }

    long get(Header word) {
        return words[word.ordinal()];
    }

    LogCopy set(Header word, long value) {
        words[word.ordinal()] = value;
        return this;
    }

    private void forEach(Kind kind, IntConsumer action) {
        for (int at = (int) get(Header.FIRST_RECORD); at < get(Header.USED); at += (int) (words[at] >> 32)) {
            if ((byte) words[at] == kind.ordinal()) action.accept(at);
        }
    }

    /** Changes the first letter of the job's id. */
    LogCopy ofAnotherJob() {
        words[TEXTS] ^= 0x10;
        return set(Header.CLOCK_OFFSET, get(Header.CLOCK_OFFSET) - 3_600_000_000_000L);
    }

    /** Gives it another boot id, a monotonic clock that reads as {@code clock} says, and a wall clock that is ahead. */
    LogCopy onHost(int host, LongUnaryOperator clock, long aheadNanos) {
        words[(int) get(Header.FIRST_RECORD) - 2] = 0x4141414141414141L + host % 26 + ((host / 26) << 8);
        long start = get(Header.STARTED_AT);
        set(Header.STARTED_AT, clock.applyAsLong(start));
        set(Header.CLOCK_OFFSET, get(Header.CLOCK_OFFSET) + start - get(Header.STARTED_AT) + aheadNanos);
        forEach(Kind.START, at -> words[at + 2] = clock.applyAsLong(words[at + 2]));
        forEach(Kind.END, at -> words[at + 1] = clock.applyAsLong(words[at + 1]));
        return this;
    }

    LogCopy as(int rank, int size) {
        forEach(Kind.GROUP, at -> {
            boolean isWorld = words[at + 5] > 1;
            words[at + 3] = isWorld ? rank : 0;
            words[at + 5] = isWorld ? size : 1;
            words[at + 6] = isWorld ? size - 1 : (long) rank << 32 | rank;
        });
        forEach(Kind.START, at -> {
            if (words[at] >> 32 < SENDRECV_WORDS) return;
            words[at + PEER] = (rank + 1L) % size;
            words[at + SOURCE] = (rank - 1L + size) % size;
        });
        return set(Header.RANK, rank).set(Header.SIZE, size);
    }

    /** Ends it before this many calls have started. */
    LogCopy cutAfter(int calls, CallLogFormat.Cut cut) {
        int[] seen = {0};
        forEach(Kind.START, at -> {
            if (seen[0]++ == calls) set(Header.USED, at).set(Header.LAST_SITE, at);
        });
        return set(Header.CUT, cut.ordinal());
    }

    Path write(Path folder, String name) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(words.length * 8).order(ByteOrder.nativeOrder());
        bytes.asLongBuffer().put(words);
        return Files.write(Files.createDirectories(folder).resolve(name + CallLogFormat.SUFFIX), bytes.array());
    }
}
