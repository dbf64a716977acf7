import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A program as people write it, and the twin of ordinary.c: it has plain arrays, writes a word of each cache line before a
 * send, and reads one after a receive. Each case is "SHAPE BYTES STEPS". With 0 steps it is timed after two seconds of the same
 * work, and otherwise from its first step. Prints: shape, bytes, nanoseconds of a step.
 */
public class Ordinary {
    static final int SAMPLES = 9;
    static final double SAMPLE_NANOS = 2e7;
    static final double WARM_NANOS = 2e9;
    static final Reduction SUM = Reduction.sum(JAVA_LONG);

    final Job job;
    final String shape;
    final long[] out;
    final long[] in;
    final MemorySegment sent;
    final MemorySegment received;
    long step;

    Ordinary(Job job, String shape, int bytes) {
        this.job = job;
        this.shape = shape;
        out = new long[bytes / 8];
        in = new long[bytes / 8];
        sent = MemorySegment.ofArray(out);
        received = MemorySegment.ofArray(in);
    }

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            for (int i = 0; i < arguments.length; i += 3) {
                Ordinary program = new Ordinary(job, arguments[i], Integer.parseInt(arguments[i + 1]));
                int steps = Integer.parseInt(arguments[i + 2]);
                double nanos = steps > 0 ? program.time(steps) / steps : program.timeWarm();
                if (job.rank() == 0) System.out.printf("%s %s %.1f%n", arguments[i], arguments[i + 1], nanos);
            }
        }
    }

    double timeWarm() {
        int steps = 1;
        for (double spent = 0; spent < WARM_NANOS; ) {
            double nanos = time(steps);
            spent += nanos;
            if (nanos < SAMPLE_NANOS) steps *= 2;
        }
        double[] samples = new double[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) samples[i] = time(steps) / steps;
        Arrays.sort(samples);
        return samples[SAMPLES / 2];
    }

    /** Every rank gets the mean of their times, so that all go on alike. */
    double time(int steps) {
        job.barrier();
        long start = System.nanoTime();
        switch (shape) {
            case "exchange" -> {
                for (int i = 0; i < steps; i++) exchange();
            }
            case "stream" -> {
                for (int i = 0; i < steps; i++) stream();
            }
            default -> {
                for (int i = 0; i < steps; i++) allreduce();
            }
        }
        long[] own = {System.nanoTime() - start};
        long[] total = {0};
        job.allreduce(MemorySegment.ofArray(own), MemorySegment.ofArray(total), SUM);
        return (double) total[0] / job.size();
    }

    void exchange() {
        write(++step);
        Request receive = job.ireceive((job.rank() + job.size() - 1) % job.size(), 1, received);
        Request send = job.isend((job.rank() + 1) % job.size(), 1, sent);
        receive.await();
        send.await();
        check(step);
    }

    void stream() {
        if (job.rank() == 0) {
            write(++step);
            job.send(1, 1, sent);
        } else {
            job.receive(0, 1, received);
            check(++step);
        }
    }

    void allreduce() {
        write(++step);
        job.allreduce(sent, received, SUM);
        check(step * job.size());
    }

    void write(long value) {
        for (int i = 0; i < out.length; i += 8) out[i] = value;
    }

    void check(long value) {
        long wrong = 0;
        for (int i = 0; i < in.length; i += 8) wrong |= in[i] ^ value;
        if (wrong != 0) throw new AssertionError("wrong data");
    }
}
