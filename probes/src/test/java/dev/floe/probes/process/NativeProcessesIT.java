package dev.floe.probes.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeProcessesIT {
    @ParameterizedTest
    @CsvSource({"ompi, mpirun --allow-run-as-root --oversubscribe", "mpich, mpiexec"})
    void findsTheRanksOfARealLauncherBehindAWrapper(String library, String launcher) {
        Path prefix = Needs.library(library);
        List<String> command = new ArrayList<>(List.of(launcher.split(" ")));
        command.set(0, prefix.resolve("bin").resolve(command.getFirst()).toString());
        command.addAll(List.of("-n", "2", "sh", "-c", "LD_PRELOAD=\"$0\" sleep 100; true", prefix + "/lib/libmpi.so"));

        try (Child job = Child.start(Map.of("PMIX_MCA_ptl_base_if_include", "lo"), command)) {
            Await.until(() -> "no two ranks: " + job.err(), () -> ranksOf(job).size() == 2);
            List<ProcessState> ranks = ranksOf(job);
            assertThat(ranks).extracting(ProcessState::rank).containsExactly(0, 1);
            assertThat(ranks)
                    .allMatch(rank -> rank.size() == 2 && rank.program().equals("sleep"));
            Await.until(
                    "both name their MPI",
                    () -> ranksOf(job).stream().allMatch(rank -> rank.library().startsWith(library)));

            long first = ranks.getFirst().pid();
            Child.signal(first, "STOP");
            Await.until("it shows as stopped", () -> ranksOf(job).getFirst().phase() == Phase.STOPPED);
        }
    }

    @Test
    void leavesOutAProcessWithoutTheLibraries() {
        try (Child plain = Child.start(Map.of("PMI_RANK", "3"), List.of("cat"))) {
            assertThat(everyProcess()).noneMatch(process -> process.pid() == plain.pid());
        }
    }

    @Test
    void aProcessIsListedInTheFolderThatItWouldUseAndFoundByItsPidInAny(@TempDir Path folder) {
        Path own = folder.resolve("own");
        Map<String, String> environment =
                Map.of("FLOE_DIR", own.toString(), "LD_PRELOAD", Needs.library("ucx") + "/lib/libucs.so");
        try (Child child = Child.start(environment, List.of("cat"))) {
            LocalSource source = new LocalSource(own);
            Await.until("it has loaded UCX", () -> !source.read().listedJobs().isEmpty());
            assertThat(Target.resolve(source, "").name()).isEqualTo("cat-" + child.pid());

            LocalSource other = new LocalSource(folder.resolve("other"));
            assertThat(other.read().listedJobs()).isEmpty();
            assertThatThrownBy(() -> Target.resolve(other, "")).isInstanceOf(FloeException.class);
            assertThat(Target.resolve(other, Long.toString(child.pid())).job().isUnwatched())
                    .isTrue();
            // What started it is no launcher, and so does not stand for it.
            assertThatThrownBy(() -> Target.resolve(
                            source, Long.toString(ProcessHandle.current().pid())))
                    .hasMessageContaining("found no Floe process");

            child.finish();
            assertThat(source.read().listedJobs()).isEmpty();
        }
    }

    private static List<ProcessState> ranksOf(Child launcher) {
        return everyProcess().stream()
                .filter(process -> process.job().endsWith("-" + launcher.pid()))
                .toList();
    }

    private static List<ProcessState> everyProcess() {
        return new LocalSource(null)
                .read().jobs().stream()
                        .map(JobState::processes)
                        .flatMap(List::stream)
                        .toList();
    }
}
