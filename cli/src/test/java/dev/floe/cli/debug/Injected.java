package dev.floe.cli.debug;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.schema.ErrorSchema;
import dev.floe.engine.schema.MemorySchema;
import dev.floe.engine.state.Table;
import java.lang.foreign.MemorySegment;
import java.util.Random;

/** Two ranks exchange checked messages, read each other's memory, and say how that ended. */
final class Injected {
    private static final int[] SIZES = {8, 3000, 70_000, 1 << 20};

    private Injected() {}

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            for (int round = 0; round < 24; round++) exchange(job, round);
            readRemotely(job);
            job.barrier();
            System.out.println("intact");
        } catch (RequestException e) {
            System.out.println(e.kind());
        }
        if (Table.rowsOf(ErrorSchema.TABLE).stream()
                .anyMatch(error -> error.text(ErrorSchema.KIND).equals("injected"))) System.out.println("fired");
        long held = Table.rowsOf(MemorySchema.TABLE).stream()
                .mapToLong(account -> account.number(MemorySchema.BYTES))
                .sum();
        if (held != 0) throw new AssertionError(held + " bytes are still held: " + Table.rowsOf(MemorySchema.TABLE));
    }

    private static void readRemotely(Job job) {
        int peer = 1 - job.rank();
        MemorySegment own = job.allocate(1 << 20).fill((byte) (job.rank() + 1));
        try (Region region = job.memory().register(own)) {
            byte[] key = new byte[Region.MAX_KEY_BYTES];
            job.send(peer, 99, MemorySegment.ofArray(region.key()));
            job.receive(peer, 99, MemorySegment.ofArray(key));
            byte[] read = new byte[1];
            try (RemoteRegion remote = job.endpoint(peer).unpack(key)) {
                remote.get(4096, MemorySegment.ofArray(read));
            }
            if (read[0] != peer + 1) throw new AssertionError("read " + read[0]);
            job.barrier();
        } finally {
            job.free(own);
        }
    }

    private static void exchange(Job job, int round) {
        byte[] expected = new byte[SIZES[round % SIZES.length]];
        new Random(round).nextBytes(expected);
        MemorySegment buffer = job.allocate(expected.length);
        try (Region _ = job.memory().register(buffer)) {
            int sender = round / SIZES.length % 2;
            if (job.rank() == sender) {
                job.send(1 - sender, round, buffer.copyFrom(MemorySegment.ofArray(expected)));
            } else {
                job.receive(sender, round, buffer);
                if (buffer.mismatch(MemorySegment.ofArray(expected)) >= 0) throw new AssertionError("round " + round);
            }
        } finally {
            job.free(buffer);
        }
    }
}
