package dev.floe.probes.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.Phase;
import dev.floe.probes.os.CpuList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedCoreRuleTest {
    private static final int HOST_CORES = 4;

    /** A binding is a list of CPUs, of which N and N+4 are one core's. A dash is none, and @ adds a host. */
    private static Sketch bound(String bindings) {
        String[] each = bindings.split(" ", -1);
        Sketch sketch = new Sketch(each.length);
        for (int rank = 0; rank < each.length; rank++) {
            String[] parts = (each[rank] + "@a").split("@", -1);
            BitSet cores = new BitSet();
            CpuList.parse(parts[0]).stream().forEach(cpu -> cores.set(cpu % HOST_CORES));
            sketch.set(rank, "process", "host", parts[1])
                    .row(rank, "resources", "cpus", parts[0], "cores", CpuList.format(cores), "hostCores", HOST_CORES)
                    .set(rank, "resources", "bound", parts[0].equals("-") ? 0 : 1);
        }
        return sketch;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 1 2 3             | ''
            - - - - - - - - - - | ''
            0 - - - - -         | ''
            0-1 0-1 2-3 2-3     | ''
            0 0-1 0-2           | ''
            0@a 0@b 0@c         | ''
            0 4 1 5 2 6 3 7     | ''
            0 0                 | 0-1
            0 1 0 2             | 0,2
            0,4 0,4 1,5         | 0-1
            0 4 1               | 0-1
            0-1 0-1 0-1 2       | 0-2
            0 1 0-1             | 0-2
            0 0 0-3             | 0-1
            0@a 0@b 1@a 0@b     | 1,3
            0 0 1 1 2 3         | 0-3
            """)
    void namesTheRanksThatMustShare(String bindings, String sharing) {
        Diagnosis diagnosis = bound(bindings).diagnose();

        assertThat(diagnosis.verdict()).isEqualTo(Verdict.HEALTHY);
        assertThat(diagnosis.findings().stream().map(finding -> finding.rule() + " " + Text.ranges(finding.ranks())))
                .containsExactlyElementsOf(sharing.isEmpty() ? List.of() : List.of("shared-core " + sharing));
    }

    @Test
    void aRankThatCannotRunTakesNoCore() {
        assertThat(bound("0 0").phase(1, Phase.STOPPED).diagnose().findings())
                .extracting(Finding::rule)
                .containsExactly("peer-stopped");
    }

    @Test
    void aDamagedListNamesNoCpu() {
        assertThat(CpuList.format(CpuList.parse("3-1,x,,0-2000000000,9000,5-6,8")))
                .isEqualTo("5-6,8");
    }
}
