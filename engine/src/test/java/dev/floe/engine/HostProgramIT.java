package dev.floe.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Worker;
import dev.floe.engine.os.Clock;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
