package dev.floe.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Under Open MPI's and MPICH's real launchers. */
class ExecIT {
    private static Child.Result launch(String library, String options, String... exec) {
        List<String> command = new ArrayList<>(
                List.of(Needs.library(library).resolve("bin/mpiexec").toString()));
        command.addAll(
                library.equals("ompi")
                        ? List.of("--allow-run-as-root", "--oversubscribe")
                        : List.of("-hosts", "127.0.0.1", "-localhost", "127.0.0.1"));
        command.addAll(List.of(options.split(" ")));
        command.addAll(Child.java(Main.class, "exec", "-XX:TieredStopAtLevel=1", "-cp", RunIT.CLASSES));
        command.addAll(List.of(exec));
        return Child.run(Map.of("PMIX_MCA_ptl_base_if_include", "lo"), command);
    }

    @ParameterizedTest
    @CsvSource({"ompi, -n 3 --bind-to none", "mpich, -n 3"})
    void ranksJoinTwiceAndASubprocessIsAJobOfItsOwn(String library, String options) {
        Child.Result result =
                launch(library, options, "--mca", "transprot", "shm", Actor.class.getName(), "tour", "-x");
        assertThat(result.out())
                .as(result.err())
                .isEqualTo("size 3 sum 3\nsize 1 sum 0\narguments [-x]\nsize 3 sum 3\n");
        assertThat(result.err()).containsOnlyOnce("transprot").containsOnlyOnce("running alone");
        assertThat(result.status()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"ompi, -n 1 --bind-to hwthread", "mpich, -n 1 -pmi-port -bind-to hwthread"})
    void leavingWithoutClosingFailsTheJobAndOneCpuIsWarnedOf(String library, String options) {
        Needs.that(Runtime.getRuntime().availableProcessors() > 1, "two CPUs");
        Child.Result result = launch(library, options, Actor.class.getName(), "leave");
        assertThat(result.err()).contains("exited without closing", "leaves this JVM one CPU");
        assertThat(result.status()).isNotZero();
    }

    @ParameterizedTest
    @CsvSource({"ompi", "mpich"})
    void anUncaughtExceptionEndsTheOtherRanksToo(String library) {
        Child.Result result = launch(library, "-n 2", Actor.class.getName(), "crash");
        assertThat(result.err()).contains("on purpose");
        assertThat(result.status()).isNotZero();
    }

    @ParameterizedTest
    @CsvSource({"ompi", "mpich"})
    void anAbortEndsTheJobWithItsStatusAndMessage(String library) {
        Child.Result result = launch(library, "-n 2", Actor.class.getName(), "abort");
        assertThat(result.err())
                .contains("rank 1: aborted the job with status 42: the mesh is missing")
                .doesNotContain("without closing");
        assertThat(result.status()).isEqualTo(42);
    }

    @Test
    void itDoesNotTakeThePlaceOfTheShell() {
        Child.Result result = Cli.call("exec", "-cp", RunIT.CLASSES, Actor.class.getName(), "alone");
        assertThat(result.err()).contains("use 'run'");
        assertThat(result.status()).isEqualTo(2);
    }
}
