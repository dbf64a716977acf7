package dev.floe.cli.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.fault.Injection.Point;
import dev.floe.testing.Child;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InjectionWalkIT {
    private Scene scene;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        scene = new Scene(folder);
    }

    @ParameterizedTest
    @EnumSource(Point.class)
    void everyPointEndsInACleanErrorOrIntactDataAndLeaksNothing(Point point) {
        String expected = switch (point) {
            case ALLOCATION, REGISTRATION -> "NO_MEMORY";
            case CONNECTION_RESET -> "PEER_FAILED";
            case SHORT_READ, SHORT_WRITE, DELAY, SINGLE_COPY -> "intact\n";
        };
        String transport = switch (point) {
            case SHORT_READ, SHORT_WRITE, CONNECTION_RESET -> "tcp";
            case ALLOCATION, REGISTRATION, DELAY, SINGLE_COPY -> "shm";
        };
        // A region is mapped once, so that point must fail on its only pass.
        String when = point == Point.SINGLE_COPY ? "one_in 1" : "after 5 --mca fault_inject_one_in 2";
        String options = "-n 2 --mca memory_guard canary --mca memory_leaks strict --mca transport self," + transport
                + " --mca fault_inject " + point + " --mca fault_inject_" + when;

        try (Child job = scene.run(options, Injected.class)) {
            Child.Result result = job.finish();
            assertThat(result.err()).matches(point == Point.SINGLE_COPY ? "(.*reached through messages.*\n)+" : "");
            assertThat(result.out()).contains(expected, "fired");
            assertThat(result.status()).isZero();
        }
        assertThat(scene.phases()).isEmpty();
    }
}
