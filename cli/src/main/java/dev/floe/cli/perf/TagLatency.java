package dev.floe.cli.perf;

/** A tagged ping-pong. The clock is read while the message is on its way, so reading it delays nothing. */
final class TagLatency extends Bench {
    private final boolean synchronous;

    TagLatency(Setup setup, boolean synchronous) {
        super(setup, 1);
        this.synchronous = synchronous;
    }

    @Override
    int legs() {
        return 2;
    }

    @Override
    void run(int iterations) {
        for (int i = 0; i < iterations; i++) {
            if (leads) send();
            lap(1);
            job.receive(peer, 1, in.incoming());
            in.arrived();
            if (!leads) send();
        }
    }

    private void send() {
        if (synchronous) job.ssend(peer, 1, out.outgoing());
        else job.send(peer, 1, out.outgoing());
    }
}
