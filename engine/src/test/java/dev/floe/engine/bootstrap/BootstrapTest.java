package dev.floe.engine.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.variable.Registry;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BootstrapTest {
    @Test
    void aloneItIsRankZeroOfOneEachTime() {
        for (byte round = 0; round < 2; round++) {
            Bootstrap bootstrap = Bootstrap.detect();
            assertThat(bootstrap.placement().size()).isOne();
            assertThat(bootstrap.placement().jobId()).matches("[0-9a-f]{16}");
            assertThat(bootstrap.exchange(new byte[] {round})[0]).containsExactly(round);
            bootstrap.close();
            bootstrap.close();
            assertThatThrownBy(() -> bootstrap.exchange(new byte[0])).hasMessageContaining("closed");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PMI_SIZE",
                "OMPI_COMM_WORLD_SIZE",
                "SLURM_STEP_NUM_TASKS",
                "FLUX_JOB_SIZE",
                "PALS_LOCAL_SIZE",
                "PALS_RANKID"
            })
    void oneOfSeveralRanksRunsAloneOnlyOnDemand(String size) throws UnavailableException {
        Environment environment = new Environment(Map.of(size, "4"));
        assertThatThrownBy(() -> SingletonLauncher.connect(environment))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining(size);
        try (var _ = Registry.global().override(BootstrapVariables.SELECTION.name(), "single")) {
            assertThat(SingletonLauncher.connect(environment).placement().size())
                    .isOne();
        }
    }

    @ParameterizedTest
    @CsvSource({"PALS_LOCAL_SIZE, 4, 2", "FLUX_JOB_NNODES, 1, 2", "SLURM_STEP_NUM_NODES, 1, 2", "MPI_LOCALNRANKS, 4, 2"
    })
    void eachLauncherTellsWhetherTheRanksShareAHost(String variable, String together, String apart) {
        assertThat(Pmi.isSingleHost(new Environment(Map.of(variable, together)), 4))
                .isTrue();
        assertThat(Pmi.isSingleHost(new Environment(Map.of(variable, apart)), 4))
                .isFalse();
    }

    @Test
    void aBatchScriptIsNoRank() throws UnavailableException {
        Environment batch = new Environment(Map.of("SLURM_NTASKS", "4", "SLURM_PROCID", "0"));
        assertThat(SingletonLauncher.connect(batch).placement().size()).isOne();
    }

    @Test
    void aLauncherThatCannotBeReachedIsAnError() {
        Environment pmi = new Environment(Map.of("PMI_FD", "999", "PMI_RANK", "0", "PMI_SIZE", "1"));
        assertThatThrownBy(() -> Pmi.connect(pmi))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("descriptor 999");
        Environment pmix = new Environment(Map.of("PMIX_NAMESPACE", "gone", "PMIX_RANK", "0"));
        try (var _ = Registry.global().override(BootstrapVariables.PMIX_LIBRARY.name(), "/nonexistent/libpmix.so")) {
            assertThatThrownBy(() -> Pmix.connect(pmix))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContainingAll("cannot load /nonexistent/libpmix.so", "any other copy will do");
        }
    }
}
