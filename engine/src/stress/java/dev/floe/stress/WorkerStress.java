package dev.floe.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.floe.engine.Floe;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZJ_Result;

/** On a thread-safe worker, a send races with the cancel of its receive. The message is taken exactly once. */
@JCStressTest
@Outcome(id = {"true, 42", "false, 42"}, expect = ACCEPTABLE, desc = "The first receive got it, or a second one.")
@State
public class WorkerStress {
    private static final Endpoint SELF = Floe.openThreadSafeWorker().endpoint(0);
    private static final long LATER = 0;
    private static final AtomicLong TAGS = new AtomicLong();

    private final Gate gate = new Gate();
    private final long tag = TAGS.incrementAndGet();
    private final long[] first = new long[1];
    private final long[] second = new long[1];

    @Actor
    public void send() {
        gate.pass();
        SELF.send(tag, MemorySegment.ofArray(new long[] {42}));
        // Waiting for a later message keeps the worker's own thread, which does the matching, in step with the race.
        SELF.send(LATER, MemorySegment.NULL);
        SELF.receive(LATER, MemorySegment.ofArray(new byte[0]));
    }

    @Actor
    public void receiveAndCancel(ZJ_Result result) {
        Request receive = SELF.ireceive(tag, MemorySegment.ofArray(first));
        gate.pass();
        // The cancel comes at a different moment of each send.
        for (long spins = tag % 32; spins > 0; spins--) Thread.onSpinWait();
        result.r1 = receive.cancel();
        try {
            receive.await();
        } catch (RequestException cancelled) {
            SELF.receive(tag, MemorySegment.ofArray(second));
        }
    }

    @Arbiter
    public void count(ZJ_Result result) {
        result.r2 = result.r1 ? second[0] + 2 * first[0] : first[0] + 2 * second[0];
    }
}
