package dev.floe.cli.perf;

import dev.floe.engine.api.Request;

/** Windows of non-blocking sends against windows of non-blocking receives. */
final class TagBandwidth extends Bench {
    private final boolean synchronous;
    private final Request[] requests;

    TagBandwidth(Setup setup, boolean synchronous) {
        super(setup, setup.workload().window());
        this.synchronous = synchronous;
        requests = new Request[window];
    }

    @Override
    void run(int iterations) {
        for (int left = iterations; left > 0; left -= window) {
            int count = Math.min(left, window);
            if (leads) send(count);
            else receive(count);
            lap(count);
        }
    }

    private void send(int count) {
        for (int i = 0; i < count; i++) {
            requests[i] = synchronous ? job.issend(peer, 1, out.outgoing()) : job.isend(peer, 1, out.outgoing());
        }
        awaitAll(requests, count);
    }

    private void receive(int count) {
        for (int i = 0; i < count; i++) requests[i] = job.ireceive(peer, 1, in.incoming());
        for (int i = 0; i < count; i++) {
            requests[i].await();
            in.arrived();
        }
    }

    @Override
    void finish() {
        acknowledge();
    }
}
