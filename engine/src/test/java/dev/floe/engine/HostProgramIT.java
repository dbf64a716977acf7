package dev.floe.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.Worker;
import dev.floe.engine.memory.MemoryAccount;
import dev.floe.engine.os.Clock;
import dev.floe.engine.schema.MemorySchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.ProcessRow;
import dev.floe.engine.state.Table;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engine as a guest in a program that has threads, hooks and settings of its own. */
class HostProgramIT {
    @TempDir
    Path folder;

    private Child.Result run(Class<?> program) {
        return Child.run(Map.of("FLOE_DIR", folder.toString()), Child.java(program));
    }

    @Test
    void aWorkerThatAShutdownHookClosesLeavesNoFile() {
        assertThat(run(ClosesInHook.class)).isEqualTo(new Child.Result(0, "", ""));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aBadSettingInOneThreadDoesNotEndAService() {
        Child.Result result = run(SetsInThread.class);
        assertThat(result.out()).contains("the program's handler heard", "banana", "still serving");
        assertThat(result.status()).isZero();
    }

    @Test
    void aWorkerFromTheBuilderLeavesItsProcessAlone() {
        Child.Result result = run(Guest.class);
        assertThat(result.err()).isEmpty();
        assertThat(result.out().lines())
                .containsExactly(
                        "logged by dev.floe with java.lang.ArithmeticException: of the handler",
                        "heard of the handler",
                        "logged by dev.floe with java.lang.IllegalStateException: of the callback",
                        "heard of the callback",
                        "named rpc",
                        "another thread is refused: true",
                        "untouched: true",
                        "untouched after it asks: false",
                        "openWorker refuses it: false");
    }

    @Test
    void aServiceThatAdoptsUnderEverNewNamesKeepsItsAccountsBounded() {
        assertThat(run(NamesEachBlock.class).out().lines()).containsExactly("257 accounts", "others: 8", "others: 0");
    }

    static final class NamesEachBlock {
        public static void main(String[] arguments) {
            try (Worker worker = Floe.newWorker().open();
                    Arena arena = Arena.ofConfined()) {
                MemorySegment block = arena.allocate(8);
                for (int request = 0; request < 1000; request++)
                    worker.memory().free(worker.memory().adopt("request " + request, block, _ -> {}));
                System.out.println(Table.rowsOf(MemorySchema.TABLE).size() + " accounts");
                MemorySegment last = worker.memory().adopt("last", block, _ -> {});
                System.out.println(
                        "others: " + MemoryAccount.named("other buffers").bytes());
                worker.memory().free(last);
                System.out.println(
                        "others: " + MemoryAccount.named("other buffers").bytes());
            }
        }
    }

    static final class Guest {
        private static final Logger LOGGER = Logger.getLogger("dev.floe");

        public static void main(String[] arguments) throws IOException {
            LOGGER.setFilter(record -> {
                System.out.println("logged by " + record.getLoggerName() + " with " + record.getThrown());
                return false;
            });
            List<Object> before = surroundings();
            WorkerBuilder builder = Floe.newWorker().errorHandler(e -> System.out.println("heard " + e.getMessage()));
            try (Worker worker = builder.name("rpc").open();
                    Worker _ = builder.name("second").threadSafe(true).open()) {
                worker.onMessage(1, _ -> {
                    throw new ArithmeticException("of the handler");
                });
                worker.endpoint(0).sendMessage(1, MemorySegment.NULL, MemorySegment.NULL);
                worker.ireceive(1, -1, MemorySegment.NULL).whenDone((_, _) -> {
                    throw new IllegalStateException("of the callback");
                });
                worker.endpoint(0).send(1, MemorySegment.NULL);
                // Long enough for the chores of several ticks.
                Request timed = worker.ireceive(2, -1, MemorySegment.NULL);
                timed.test(Duration.ofMillis(200));
                worker.endpoint(0).send(2, MemorySegment.NULL);
                timed.await();
                System.out.println("named " + ProcessRow.read().text(ProcessSchema.JOB));
                System.out.println("another thread is refused: " + refusesAnotherThread(worker));
                System.out.println("untouched: " + surroundings().equals(before));
            }
            builder.handleFaults(true).open().close();
            System.out.println("untouched after it asks: " + surroundings().equals(before));
            try (Worker worker = Floe.openWorker()) {
                System.out.println("openWorker refuses it: " + refusesAnotherThread(worker));
            }
        }

        private static boolean refusesAnotherThread(Worker worker) {
            return CompletableFuture.runAsync(worker::progress, Thread.ofPlatform()::start)
                    .handle((_, failure) -> failure != null && failure.getCause() instanceof WrongThreadException)
                    .join();
        }

        private static List<Object> surroundings() throws IOException {
            List<String> caughtSignals = Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith("SigCgt"))
                    .toList();
            return List.of(Optional.ofNullable(Thread.getDefaultUncaughtExceptionHandler()), caughtSignals);
        }
    }

    @Test
    void aSourceProgramWithoutAJobIsNamedAfterItsFile() throws IOException {
        Path source = Files.writeString(folder.resolve("Server.java"), """
                void main() {
                    try (var worker = dev.floe.engine.Floe.openWorker()) {
                        IO.println(dev.floe.engine.state.ProcessRow.read().values().get("job"));
                    }
                }
                """);
        List<String> command = new ArrayList<>(Child.java(Guest.class));
        command.set(command.indexOf(Guest.class.getName()), source.toString());
        assertThat(Child.run(Map.of("FLOE_DIR", folder.toString()), command).out())
                .isEqualTo("Server\n");
    }

    @Test
    void threadsShareAThreadSafeJob() {
        assertThat(run(SharesJob.class)).isEqualTo(new Child.Result(0, "42 in SharesJob\n", ""));
    }

    @Test
    void aRecordingFolderThatCannotBeMadeIsAWrongSetting() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));
        Child.Result result = Child.run(
                Map.of("FLOE_DIR", folder.toString(), "FLOE_MCA_record_directory", file + "/below"),
                Child.java(SharesJob.class));
        assertThat(result.err()).hasLineCount(1).contains("record_directory", file + "/below");
        assertThat(result.status()).isEqualTo(2);
    }

    @Test
    void aFolderThatTheLocaleCannotSpellIsAWrongSetting() {
        List<String> command = new ArrayList<>(
                List.of("sh", "-c", "FLOE_DIR=$0/$(printf 'caf\\303\\251') exec \"$@\"", folder.toString()));
        command.addAll(Child.java(SharesJob.class));
        Child.Result result = Child.run(Map.of("LC_ALL", "C"), command);
        assertThat(result.err()).hasLineCount(1).contains("FLOE_DIR", "LC_ALL=C.UTF-8");
        assertThat(result.status()).isEqualTo(2);
    }

    @Test
    void anInterruptDoesNotLeaveTheClockSpinning() {
        long before = Clock.coarseMillis();
        Thread clock = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("floe-clock"))
                .findAny()
                .orElseThrow();
        clock.interrupt();
        Await.until("the clock can sleep again", () -> !clock.isInterrupted());
        Await.until("the clock has ticked", () -> Clock.coarseMillis() != before);
    }

    static final class ClosesInHook {
        public static void main(String[] arguments) {
            Worker worker = Floe.openWorker();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                Await.until(
                        "the engine's own hook has ended",
                        () -> Thread.getAllStackTraces().keySet().stream()
                                .noneMatch(thread -> thread.getName().equals("floe-exit")));
                worker.close();
            }));
        }
    }

    static final class SetsInThread {
        public static void main(String[] arguments) throws InterruptedException {
            Thread.setDefaultUncaughtExceptionHandler(
                    (_, failure) -> System.out.println("the program's handler heard " + failure));
            Thread.ofPlatform().start(() -> Floe.set("fault_exit", "banana")).join();
            System.out.println("still serving");
        }
    }

    static final class SharesJob {
        public static void main(String[] arguments) throws InterruptedException {
            try (Job job = Floe.joinThreadSafe()) {
                long[] word = new long[1];
                Thread receiver = Thread.ofVirtual().start(() -> job.receive(0, 7, MemorySegment.ofArray(word)));
                job.ssend(0, 7, MemorySegment.ofArray(new long[] {42}));
                receiver.join();
                System.out.println(word[0] + " in " + job.name().replace("HostProgramIT$", ""));
            }
        }
    }
}
