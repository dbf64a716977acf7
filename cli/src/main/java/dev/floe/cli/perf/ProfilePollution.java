package dev.floe.cli.perf;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Worker;
import java.lang.foreign.MemorySegment;

/** Uses the engine in many ways before a measurement, so that the JIT sees what it would in a real program. */
final class ProfilePollution {
    private static final int[] SIZES = {8, 0, 24, 8, 300, 8, 5000, 8, 70_000};
    private static final int ROUNDS = 4000;

    private ProfilePollution() {}

    /** It must come before the join, since the choice of transports is fixed while a job is open. */
    static void overTcp() {
        Floe.set("transport", "tcp");
        try (Worker worker = Floe.openWorker()) {
            stir(worker, worker.endpoint(0));
        }
        Floe.set("transport", "");
    }

    static void inJob(Job job) {
        stir(job.worker(), job.endpoint(job.rank()));
        if (job.rank() < 2) stir(job.worker(), job.endpoint(1 - job.rank()));
        job.barrier();
    }

    private static void stir(Worker worker, Endpoint peer) {
        MemorySegment[] buffers = {worker.memory().allocate(1 << 17), MemorySegment.ofArray(new byte[1 << 17])};
        for (int i = 0; i < ROUNDS * SIZES.length; i++) {
            MemorySegment out = buffers[i % 2].asSlice(0, SIZES[i % SIZES.length]);
            MemorySegment in = buffers[1 - i % 2];
            Request early = i % 5 == 0 ? peer.ireceive(i % 7, in) : null;
            Request send = peer.isend(i % 7, out);
            if (early == null) peer.receive(i % 7, in);
            else early.await();
            send.await();
        }
    }
}
