package dev.floe.cli.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeFaultIT {
    private static String library;
    private Scene scene;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        scene = new Scene(folder);
    }

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        Needs.program("gdb");
        library = CSource.compile("crash", folder, "-shared", "-fPIC").toString();
    }

    @Test
    void aSegfaultFreezesAndGdbLandsOnItsFrame() {
        try (Child job = scene.run("--on-error freeze", Failing.class, "store", library)) {
            job.awaitOutput(Scene.FROZEN);
            job.awaitOutput("waiting for frozen rank 0");
            assertThat(job.err())
                    .containsSubsequence(
                            "SIGSEGV (SEGV_MAPERR) at address 0x5",
                            "-> 5 |     *where = doubled;",
                            "at poke (crash.c:5)",
                            "at store (crash.c:9)",
                            "Failing.callNative(Failing.java:",
                            "sent 8 B to rank 1");
            assertThat(scene.phases()).containsExactly("frozen");
            assertThat(scene.tool("stacks").out()).containsSubsequence("Failing.main", "poke (crash.c:5)", "^ fault");
            assertThat(scene.tool("attach", "--debugger", "jdb").err()).contains("Use '--debugger gdb'");

            assertThat(scene.attach("print doubled\n").out()).containsSubsequence("Failing.callNative", "$1 = 42");

            assertThat(scene.tool("resume").status()).isZero();
            assertThat(job.finish().status()).isEqualTo(134);
            assertThat(scene.tool("inspect", "Failing", "errors").out()).contains("at poke (crash.c:5)");
        }
    }

    @Test
    void anAbortIsReportedAtItsCallerAndKillEndsTheFreeze() {
        try (Child job = scene.run("--on-error freeze", Failing.class, "give_up", library)) {
            job.awaitOutput(Scene.FROZEN);
            assertThat(job.err()).contains("Cause: SIGABRT", "Native stack:\n  at give_up (crash.c:11)");

            assertThat(scene.tool("kill").out()).startsWith("killed rank 0");
            assertThat(job.finish().status()).isEqualTo(137);
        }
    }

    @Test
    void aNativeStackOverflowIsFoldedAndItsFreezeTimesOut() {
        try (Child job =
                scene.run("--on-error freeze --mca fault_freeze_timeout 200ms", Failing.class, "ping", library)) {
            Child.Result result = job.finish();
            assertThat(result.status()).isEqualTo(134);
            assertThat(result.err()).containsPattern("the 2 frames above occur \\d{4,} times");
        }
    }

    @Test
    void withoutFloesFlagsTheReportIsMadeAfterDeath() {
        Needs.program("addr2line");
        try (Child process = scene.java(List.of(), Failing.class, "store", library)) {
            assertThat(process.finish().status()).isEqualTo(134);
        }
        assertThat(scene.tool("inspect", "Failing", "errors").out())
                .containsSubsequence(
                        "at address 0x5",
                        "at poke (crash.c:5)",
                        "at store (crash.c:9)",
                        "Failing.callNative(Failing.java:");
        assertThat(scene.tool("attach").err()).contains("has ended", "--on-error freeze");
    }
}
