package dev.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import dev.floe.testing.contract.Contract;
import dev.floe.testing.contract.Party;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine between real processes. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class JobIT {
    private static final ExecutorService PAUSER = Executors.newSingleThreadExecutor();
    private static Future<?> pause;

    @TempDir
    static Path folder;

    private static Child start(int size, String transport, Class<?> program, String... arguments) {
        List<String> command = new ArrayList<>(
                List.of("run", "-n", Integer.toString(size), "--keep-going", "--mca", "transport", transport));
        if (transport.equals("ofi")) {
            String library = Needs.library("ofi").resolve("lib/libfabric.so.1").toString();
            command.addAll(
                    List.of("--mca", "transport_ofi_provider", "tcp", "--mca", "transport_ofi_library", library));
        }
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName()));
        command.addAll(List.of(arguments));
        return Cli.start(Map.of("FLOE_DIR", folder.toString()), command.toArray(String[]::new));
    }

    private static long pidOf(Child job, int rank) {
        job.awaitOutput("rank " + rank + " is ready;");
        return Long.parseLong(job.out().replaceAll("(?s).*pid (\\d+) of rank " + rank + " .*", "$1"));
    }

    private static void announce(Job job) {
        System.out.println("pid " + ProcessHandle.current().pid() + " of rank " + job.rank() + " is ready;");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp", "ofi"})
    void processesKeepTheContract(String transport) {
        try (Child job = start(2, transport, Contract.class)) {
            Child.Result result = job.finish();
            assertThat(result.out().lines())
                    .as(result.err())
                    .containsExactly("kept the contract on " + transport, "kept the contract on " + transport);
            assertThat(result.status()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp", "ofi"})
    void aDeadPeerFailsItsRequestsAndNoOthers(String transport) {
        try (Child job = start(3, transport, Survivors.class)) {
            job.awaitOutput("halfway");
            Child.signal(pidOf(job, 2), "KILL");
            Child.Result result = job.finish();
            assertThat(result.out().lines().filter(line -> line.startsWith("PEER_FAILED")))
                    .as(result.err())
                    .hasSize(4)
                    .allMatch(line -> line.contains("rank 2") && line.contains("is gone"));
            assertThat(result.out()).contains("last words: 5", "still talking: 6");
        }
    }

    /** Rank 2 stops calling the engine in the middle of a large send, and is killed there. */
    public static final class Survivors {
        public static void main(String[] arguments) throws InterruptedException {
            try (Job job = Floe.join()) {
                announce(job);
                // Not an allocated buffer, which the receiver would copy in one go.
                MemorySegment large = Party.blank(64 << 20, false);
                MemorySegment word = Party.word(0);
                if (job.rank() == 2) {
                    job.send(0, 5, Party.word(5));
                    Request send = job.isend(0, 1, large);
                    while (job.tryProbe(0, 4).isEmpty()) send.test();
                    System.out.println("halfway");
                    Thread.sleep(Await.DEADLINE);
                } else if (job.rank() == 1) {
                    report(job.ireceive(2, 1, word));
                    job.send(0, 6, Party.word(6));
                } else {
                    job.probe(2, 1);
                    Request partial = job.ireceive(2, 1, large);
                    job.send(2, 4, word);
                    List.of(partial, job.issend(2, 2, word)).forEach(Survivors::report);
                    report(job.isend(2, 3, word));
                    job.receive(2, 5, word);
                    System.out.println("last words: " + Party.numberIn(word));
                    job.receive(Job.ANY_SOURCE, 6, word);
                    System.out.println("still talking: " + Party.numberIn(word));
                }
            }
        }

        private static void report(Request request) {
            RequestException failure = Party.failureOf(request);
            System.out.println(failure.kind() + " " + failure.getMessage());
        }
    }

    /** The pause passes while the other tests run. */
    @BeforeAll
    static void beginThePause() {
        pause = PAUSER.submit(() -> {
            pauseAndResume();
            return null;
        });
    }

    @AfterAll
    static void endThePause() {
        PAUSER.shutdownNow();
        PAUSER.close();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aPeerThatIsPausedForFifteenSecondsLosesNothing() throws Throwable {
        try {
            pause.get();
        } catch (ExecutionException e) {
            throw e.getCause();
        }
    }

    private static void pauseAndResume() throws InterruptedException {
        List<Child> jobs = new ArrayList<>();
        try {
            for (String transport : List.of("shm", "tcp", "ofi")) jobs.add(start(2, transport, Counting.class));
            List<Long> receivers = jobs.stream().map(job -> pidOf(job, 1)).toList();
            receivers.forEach(pid -> Child.signal(pid, "STOP"));
            jobs.forEach(job -> job.type("\n"));
            Thread.sleep(Duration.ofSeconds(15));
            receivers.forEach(pid -> Child.signal(pid, "CONT"));
            for (Child job : jobs) assertThat(job.finish().out()).as(job.err()).contains("20000 in order");
        } finally {
            jobs.forEach(Child::close);
        }
    }

    /** The sender starts on a line of input, so its connection is made while the receiver is paused. */
    public static final class Counting {
        public static void main(String[] arguments) throws IOException {
            try (Job job = Floe.join()) {
                announce(job);
                MemorySegment data = job.allocate(2000);
                if (job.rank() == 0 && System.in.read() < 0) return;
                long count = 0;
                for (; count < 20_000; count++) {
                    data.set(ValueLayout.JAVA_LONG, 0, job.rank() == 0 ? count : -1);
                    if (job.rank() == 0) job.send(1, 1, data);
                    else job.receive(Job.ANY_SOURCE, 1, data);
                    if (Party.numberIn(data) != count) break;
                }
                if (job.rank() == 1) System.out.println(count + " in order");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp", "ofi"})
    void whatWasSentArrivesAfterItsSenderHasGoneAndCloseListsTheRest(String transport) {
        try (Child job = start(2, transport, LateReader.class)) {
            Child.Result result = job.finish();
            assertThat(result.out()).as(result.err()).contains("got 1", "PEER_CLOSED", "no other rank is left");
            assertThat(result.err()).contains("1 unmatched message", "from rank 0, tag 2, 8 bytes");
        }
    }

    public static final class LateReader {
        public static void main(String[] arguments) {
            try (Job job = Floe.join()) {
                MemorySegment word = Party.word(ProcessHandle.current().pid());
                if (job.rank() == 0) {
                    job.ssend(1, 0, word);
                    job.send(1, 1, Party.word(1));
                    job.send(1, 2, Party.word(2));
                    return;
                }
                job.receive(0, 0, word);
                ProcessHandle.of(Party.numberIn(word))
                        .ifPresent(sender -> sender.onExit().join());
                job.receive(0, 1, word);
                System.out.println("got " + Party.numberIn(word));
                System.out.println(Party.failureOf(job.ireceive(0, 3, word)).kind());
                System.out.println(
                        Party.failureOf(job.ireceive(Job.ANY_SOURCE, 3, word)).getMessage());
            }
        }
    }
}
