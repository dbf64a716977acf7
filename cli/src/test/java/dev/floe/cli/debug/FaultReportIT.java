package dev.floe.cli.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Child;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultReportIT {
    private Scene scene;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        scene = new Scene(folder);
    }

    @Test
    void anUncaughtExceptionIsReportedAndCanBeReadAfterDeath() {
        Child.Result result = fail("wrapped");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEqualTo("the user's handler ran\n");
        String[] parts = {
            "thread \"main\"", "uncaught java.io.UncheckedIOException: no \\x1b[2Jinput", "-> ", "case \"wrapped\"",
            "Stack:", "Caused by: java.io.IOException: disk gone", "Last operations:", "sent 8 B to rank 1"
        };
        assertThat(result.err()).containsSubsequence(parts);
        assertThat(scene.tool("inspect", "Failing", "errors").out()).containsSubsequence(parts);
    }

    @Test
    void aViolationIsReportedOnceWithoutTheHandlersFrames() {
        Child.Result result =
                fail("violation", "-Dfloe.mca.fault_action=freeze", "-Dfloe.mca.fault_freeze_timeout=100ms");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .containsOnlyOnce("Cause: the answer is 42")
                .contains("Stack:\n  at dev.floe.cli.debug.Failing.check(", "going on after a freeze of 100 ms");
    }

    @Test
    void aWrongSettingIsNoFault() {
        Child.Result result = fail("setting");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).isEqualTo("floe: transport has no component 'x'\n");
        assertThat(scene.phases()).isEmpty();
    }

    @Test
    void recursionIsFolded() {
        assertThat(fail("recursion").err()).contains("StackOverflowError", "the 2 frames above occur 512 times");
    }

    @Test
    void theJvmKeepsItsOwnSignals() {
        assertThat(fail("harmless")).isEqualTo(new Child.Result(0, "caught 40\n", ""));
    }

    @Test
    void theReportIsMadeWhenTheHeapIsFull() {
        assertThat(fail("heap", "-Xmx16m", "-XX:-UseSerialGC", "-XX:+UseG1GC").err())
                .containsSubsequence("OutOfMemoryError", "Failing.fillHeap", "end of fault report");
    }

    @Test
    void reportsOfThreadsThatFailTogetherDoNotMix() {
        String report = "floe: fault in .*\"failing-\\d\"\\)\n((?!floe: ).*\n)+floe: end of fault report\n";
        assertThat(fail("together").err()).matches("(" + report + "){3}");
    }

    @Test
    void theHandlerOutlivesItsOwnFailure() {
        Child.Result result = fail("handler");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .containsSubsequence("its message failed", "Failing.breakHandler", "handler failed", "broken listener");
    }

    private Child.Result fail(String how, String... flags) {
        try (Child child = scene.java(List.of(flags), Failing.class, how)) {
            return child.finish();
        }
    }
}
