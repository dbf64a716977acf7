package dev.floe.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.probes.monitor.MpiFamily;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreloadTest {
    private static NativeCommand watched(MpiFamily family, Map<String, String> environment, String... words) {
        return Preload.addTo(
                new NativeCommand(List.of(words), environment),
                Path.of("/c/libfloe-monitor.so"),
                family,
                Map.of("FLOE_WATCH_ID", "7"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPEN_MPI | mpirun -n 2 ./app                          | mpirun -n 2 ./app
            OPEN_MPI | mpirun -x LD_PRELOAD=a.so ./app            | mpirun -x LD_PRELOAD=a.so:@ ./app
            OPEN_MPI | mpirun --mca mca_base_env_list A=1 ./app   | mpirun --mca mca_base_env_list LD_PRELOAD;FLOE_WATCH_ID;A=1 ./app
            MPICH    | mpiexec -genv LD_PRELOAD a.so ./app        | mpiexec -genv LD_PRELOAD a.so:@ ./app
            MPICH    | mpiexec -genvnone ./app                    | mpiexec -genv FLOE_WATCH_ID 7 -genv LD_PRELOAD @ -genvnone ./app
            MPICH    | srun --export=NONE ./app                   | srun --export=LD_PRELOAD,FLOE_WATCH_ID ./app
            MPICH    | srun --export A,B=2 ./app                  | srun --export LD_PRELOAD,FLOE_WATCH_ID,A,B=2 ./app
            MPICH    | srun --export=ALL,LD_PRELOAD=a.so,B ./app  | srun --export=ALL,LD_PRELOAD=a.so:@,B ./app
            MPICH    | mpiexec ./app --export=NONE                | mpiexec ./app --export=NONE
            """)
    void aLauncherIsToldToHandTheMonitorOn(MpiFamily family, String given, String expected) {
        assertThat(String.join(" ", watched(family, Map.of(), given.split(" ")).words()))
                .isEqualTo(expected.replace("@", "/c/libfloe-monitor.so"));
    }

    @Test
    void theUsersPreloadsComeFirstAndAnEarlierMonitorGoes() {
        assertThat(watched(MpiFamily.MPICH, Map.of("LD_PRELOAD", "a.so /old/libfloe-monitor.so:b.so"), "./app")
                        .environment())
                .containsEntry("LD_PRELOAD", "a.so:b.so:/c/libfloe-monitor.so");
    }

    @Test
    void aShellsCommandIsLeftAsItIs() {
        String[] words = {"sh", "-c", "LD_PRELOAD=a.so ./app one"};
        assertThat(watched(MpiFamily.OPEN_MPI, Map.of(), words).words()).containsExactly(words);
    }
}
