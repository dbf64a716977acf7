package dev.floe.probes.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.schema.VariableSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariableDifferencesTest {
    @ParameterizedTest
    @CsvSource({
        "1218284.91us, 1225000.00us, default, 0",
        "1218284.91us, 1225000.00us, environment, 1",
        "1000000.00us, 1000020.00us, environment, 0",
        "8, 16, default, 1"
    })
    void timesDifferOnlyByMoreThanTheClocksDo(String one, String other, String source, int differing) {
        List<ProcessState> ranks = List.of(withVariable(one, "default"), withVariable(other, source));

        assertThat(new VariableDifferences(new JobState("app", "1", 2, ranks, List.of())).in(ranks.getFirst()))
                .hasSize(differing);
    }

    private static ProcessState withVariable(String value, String source) {
        RowImage row = new RowImage(Map.of("name", "UCX_TIME", "value", value, "source", source));
        return new ProcessState(new Reading(new StateImage(List.of()), Phase.RUNNING, 0, "", "")
                .withTable(VariableSchema.TABLE, List.of(row)));
    }
}
