package dev.floe.cli.perf;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Worker;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Active messages, in a ping-pong or in windows. The handler puts each payload into the receiver's buffer. */
final class Messages extends Bench {
    private static final int HANDLER = 1;

    private final boolean pingPong;
    private final Endpoint endpoint;
    private final Worker worker;
    private final Request[] requests;
    private final Request.Callback onArrival = (_, failure) -> count(failure);
    private long arrived;
    private long expected;
    private @Nullable RuntimeException problem;

    Messages(Setup setup, boolean pingPong) {
        super(setup, pingPong ? 1 : setup.workload().window());
        this.pingPong = pingPong;
        endpoint = job.endpoint(peer);
        worker = job.worker();
        requests = new Request[window];
        worker.onMessage(HANDLER, message -> message.receiveInto(in.incoming()).whenDone(onArrival));
    }

    // What a callback throws is only logged, so it is carried to the loop.
    private void count(@Nullable RequestException failure) {
        arrived++;
        if (failure != null) problem = failure;
        try {
            in.arrived();
        } catch (IllegalStateException wrongByte) {
            problem = wrongByte;
        }
    }

    @Override
    int legs() {
        return pingPong ? 2 : 1;
    }

    @Override
    void run(int iterations) {
        for (int left = iterations; left > 0; left -= window) {
            int count = Math.min(left, window);
            if (leads) send(count);
            lap(count);
            if (pingPong || !leads) awaitMessages(count);
            if (pingPong && !leads) send(count);
        }
    }

    private void send(int count) {
        for (int i = 0; i < count; i++)
            requests[i] = endpoint.isendMessage(HANDLER, MemorySegment.NULL, out.outgoing());
        awaitAll(requests, count);
    }

    private void awaitMessages(int count) {
        expected += count;
        while (arrived < expected) {
            if (worker.progress() == 0) Idle.pause(endpoint);
        }
        if (problem != null) throw problem;
    }

    @Override
    void finish() {
        if (!pingPong) acknowledge();
    }
}
