package dev.floe.cli.perf;

import dev.floe.engine.api.ByteStream;

/** A byte stream, in a ping-pong or one way. */
final class Streaming extends Bench {
    private final boolean pingPong;
    private final ByteStream stream;

    Streaming(Setup setup, boolean pingPong) {
        super(setup, 1);
        this.pingPong = pingPong;
        stream = job.endpoint(peer).stream();
    }

    @Override
    int legs() {
        return pingPong ? 2 : 1;
    }

    @Override
    void run(int iterations) {
        for (int i = 0; i < iterations; i++) {
            if (leads) stream.write(out.outgoing());
            lap(1);
            if (pingPong || !leads) {
                stream.readFully(in.incoming());
                in.arrived();
            }
            if (pingPong && !leads) stream.write(out.outgoing());
        }
    }

    @Override
    void finish() {
        if (!pingPong) acknowledge();
    }
}
