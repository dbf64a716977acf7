import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;

/** The callers of FloeCalls.java and NettyCalls.java: 64 virtual threads, each of which sends 64 bytes and waits for them back. */
final class Calls {
    static final int THREADS = 64;
    static final int BYTES = 64;

    interface Caller {
        long call(long question) throws Exception;
    }

    private static final LongAdder made = new LongAdder();
    private static volatile boolean stopping;

    /** Prints: "calls", bytes, and the time over the number of all threads' calls, once the JIT has had five seconds. */
    static void time(Caller[] callers) throws InterruptedException {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Caller caller : callers) threads.execute(() -> callUntilStopped(caller));
            Thread.sleep(Duration.ofSeconds(5));
            long before = made.sum();
            long start = System.nanoTime();
            Thread.sleep(Duration.ofSeconds(1));
            System.out.printf("calls %d %.0f%n", BYTES, (double) (System.nanoTime() - start) / (made.sum() - before));
            stopping = true;
        }
    }

    private static void callUntilStopped(Caller caller) {
        try {
            for (long question = 0; !stopping; question++) {
                if (caller.call(question) != question) throw new IllegalStateException("wrong answer");
                made.increment();
            }
        } catch (Exception e) {
            e.printStackTrace();
            System.exit(1);
        }
    }
}
