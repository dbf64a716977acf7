package dev.floe.probes.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeProcessesTest {
    @ParameterizedTest
    @CsvSource({"ompi, mpirun --allow-run-as-root --oversubscribe", "mpich, mpiexec"})
    void findsTheRanksOfARealLauncherBehindAWrapper(String library, String launcher) {
        Path prefix = Needs.library(library);
        List<String> command = new ArrayList<>(List.of(launcher.split(" ")));
        command.set(0, prefix.resolve("bin").resolve(command.getFirst()).toString());
        command.addAll(List.of("-n", "2", "sh", "-c", "LD_PRELOAD=\"$0\" sleep 100; true", prefix + "/lib/libmpi.so"));

        try (Child job = Child.start(Map.of("PRTE_MCA_if_include", "lo"), command)) {
            Await.until(() -> "no two ranks: " + job.err(), () -> ranksOf(job).size() == 2);
            List<NativeProcess> ranks = ranksOf(job);
            assertThat(ranks).extracting(NativeProcess::rank).containsExactly(0, 1);
            assertThat(ranks)
                    .allMatch(rank -> rank.size() == 2 && rank.command().equals("sleep 100"));
            Await.until(
                    "both name their MPI",
                    () -> ranksOf(job).stream()
                            .allMatch(rank -> rank.libraries().getFirst().equals(library)));

            long first = ranks.getFirst().pid();
            Child.signal(first, "STOP");
            Await.until(
                    "it shows as stopped",
                    () -> NativeProcesses.of(first).orElseThrow().phase().equals("stopped"));
        }
    }

    @Test
    void leavesOutAProcessWithoutTheLibraries() {
        try (Child plain = Child.start(Map.of("PMI_RANK", "3"), List.of("cat"))) {
            assertThat(NativeProcesses.of(plain.pid())).isEmpty();
        }
    }

    private static List<NativeProcess> ranksOf(Child launcher) {
        return NativeProcesses.list().stream()
                .filter(process -> process.job().endsWith("-" + launcher.pid()))
                .toList();
    }
}
