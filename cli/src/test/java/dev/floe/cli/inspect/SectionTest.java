package dev.floe.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SectionTest {
    private static final List<ProcessState> RANKS =
            IntStream.range(0, 3).mapToObj(SectionTest::rank).toList();

    private static ProcessState rank(int rank) {
        return new ProcessState(new Reading(new StateImage(List.of()), Phase.RUNNING, 0, "", "")
                .withTable(ProcessSchema.TABLE, List.of(RowImage.EMPTY.with(ProcessSchema.RANK, rank))));
    }

    private static Section<String> section(Function<ProcessState, List<String>> rows) {
        return new Section<>("queues", "queues", rows, _ -> new Columns<String>().add("kind", "KIND", kind -> kind));
    }

    private static List<String> overview(Section<String> section) {
        StringWriter text = new StringWriter();
        section.printOverview(RANKS, "floe inspect app", new PrintWriter(text));
        return text.toString().strip().lines().map(String::strip).toList();
    }

    @Test
    void aLongQueueHidesNeitherAnotherKindNorAnotherRank() {
        List<String> flooded = new ArrayList<>(Collections.nCopies(5000, "unexpected"));
        flooded.add("posted");
        Section<String> queues = section(process -> process.rank() == 0 ? flooded : List.of("sending"));

        assertThat(overview(queues))
                .hasSize(23)
                .endsWith(
                        "0  unexpected",
                        "0  posted",
                        "1  sending",
                        "2  sending",
                        "and 4983 more ('floe inspect app queues' shows them)");
        assertThat(queues.table(RANKS).rows()).hasSize(5003);
    }

    @Test
    void rowsThatAllDifferAreSharedAmongTheRanks() {
        List<String> peers =
                IntStream.range(0, 100).mapToObj(peer -> "p" + peer).toList();
        assertThat(overview(section(_ -> peers)))
                .contains("0  p6", "1  p6", "2  p5")
                .doesNotContain("0  p7");
    }

    @Test
    void aShortSectionIsWhole() {
        assertThat(overview(section(_ -> List.of("posted"))))
                .containsExactly("queues", "RANK  KIND", "0  posted", "1  posted", "2  posted");
    }
}
