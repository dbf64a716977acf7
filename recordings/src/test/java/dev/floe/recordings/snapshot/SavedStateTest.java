package dev.floe.recordings.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import dev.floe.recordings.event.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SavedStateTest {
    private static final Reading BARE =
            with(new Reading(new StateImage(List.of()), Phase.RUNNING, 0, "", ""), "process", Map.of("size", 4));

    private static Reading with(Reading reading, String table, Map<String, Object> row) {
        return reading.withTable(new TableSchema(table), List.of(new RowImage(row)));
    }

    @Test
    void hostsAreComparedOnlyWhereBothSidesKnowTheirs() {
        List<ProcessState> saved = List.of(new ProcessState(with(BARE, "host", Map.of("kernel", "6.1"))));
        List<ProcessState> later = List.of(new ProcessState(with(BARE, "host", Map.of("kernel", "6.8"))));
        assertThat(Change.between(saved, later)).containsExactly(new Change(0, "host", "kernel", "6.1", "6.8"));
        assertThat(Change.between(saved, List.of(new ProcessState(BARE)))).isEmpty();
    }

    @Test
    void variablesThatOneSideDoesNotListHaveNotChanged() {
        List<ProcessState> saved =
                List.of(new ProcessState(with(BARE, "variables", Map.of("name", "pml", "value", "ob1"))));
        assertThat(Change.between(saved, List.of(new ProcessState(BARE)))).isEmpty();
    }

    @Test
    void aWaitIsNotTakenToBeForTheSenderOfAnUnexpectedMessage() {
        Reading waiting = with(BARE, "waits", Map.of("request", 7));
        Reading reading = with(waiting, "queues", Map.of("id", 7, "kind", "unexpected", "peer", 3));
        List<Event> events = new ArrayList<>();
        new SnapshotEvents("saved", new ProcessState(reading)).read(events::add, _ -> {});
        assertThat(events)
                .filteredOn(event -> event.name().equals("Stall"))
                .extracting(event -> event.integer("peer"))
                .containsExactly(-1);
    }
}
