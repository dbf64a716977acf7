import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * A program as people write it, and the twin of ordinary.c: it has plain arrays, writes a word of each cache line before a
 * send, and reads one after a receive. Each rank reads lines of "SHAPE BYTES STEPS" from the file named by the argument and
 * its rank. For each, rank 0 prints the nanoseconds of a step.
 */
public class Ordinary {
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

    public static void main(String[] arguments) throws IOException {
        Map<String, Ordinary> programs = new HashMap<>();
        try (Job job = Floe.join();
                BufferedReader orders = Files.newBufferedReader(Path.of(arguments[0] + job.rank()))) {
            for (String order; (order = orders.readLine()) != null; ) {
                String[] words = order.split(" ");
                Ordinary program = programs.computeIfAbsent(words[0] + words[1], _ -> new Ordinary(job, words[0], Integer.parseInt(words[1])));
                int steps = Integer.parseInt(words[2]);
                double nanos = program.time(steps);
                if (job.rank() == 0) System.out.println(nanos / steps);
            }
        }
    }

    /** Gives the mean of the ranks' times. */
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
