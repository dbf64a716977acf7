import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Request;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Rank 0 calls rank 1 through a thread-safe worker. Each thread has a tag of its own. */
public class FloeCalls {
    public static void main(String[] arguments) throws InterruptedException {
        boolean calls = System.getenv("FLOE_RANK").equals("0");
        try (Job job = calls ? Floe.joinThreadSafe() : Floe.join()) {
            if (calls) {
                Calls.Caller[] callers = new Calls.Caller[Calls.THREADS];
                Arrays.setAll(callers, tag -> caller(job, tag));
                Calls.time(callers);
                job.send(1, Calls.THREADS, MemorySegment.NULL);
            } else {
                serve(job);
            }
        }
    }

    static Calls.Caller caller(Job job, int tag) {
        long[] out = new long[Calls.BYTES / 8];
        long[] in = new long[Calls.BYTES / 8];
        MemorySegment request = MemorySegment.ofArray(out);
        MemorySegment reply = MemorySegment.ofArray(in);
        return question -> {
            out[0] = question;
            Request answer = job.ireceive(1, tag, reply);
            job.send(1, tag, request);
            answer.await();
            return in[0];
        };
    }

    static void serve(Job job) {
        for (int tag = 0; tag < Calls.THREADS; tag++) new Echo(job, tag).listen();
        job.receive(0, Calls.THREADS, MemorySegment.NULL);
    }

    record Echo(Job job, int tag, MemorySegment buffer) {
        Echo(Job job, int tag) {
            this(job, tag, MemorySegment.ofArray(new long[Calls.BYTES / 8]));
        }

        void listen() {
            job.ireceive(0, tag, buffer).whenDone((_, failure) -> {
                if (failure == null) job.isend(0, tag, buffer).whenDone((_, _) -> listen());
            });
        }
    }
}
