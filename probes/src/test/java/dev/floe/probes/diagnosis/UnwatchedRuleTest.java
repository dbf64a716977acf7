package dev.floe.probes.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.StackSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.schema.Writer;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.Reading;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnwatchedRuleTest {
    /** Each rank is in a call, "outside" MPI, "unread" or "absent". */
    private static JobState job(String calls) {
        List<String> each = List.of(calls.split(" "));
        List<Reading> readings = new ArrayList<>();
        for (int rank = 0; rank < each.size(); rank++) {
            String call = each.get(rank);
            RowImage row = RowImage.EMPTY
                    .with(ProcessSchema.WRITER, Writer.TOOLS)
                    .with(ProcessSchema.RANK, rank)
                    .with(ProcessSchema.SIZE, each.size());
            Reading reading = new Reading(new StateImage(List.of()), Phase.RUNNING, 1, "", "")
                    .withTable(ProcessSchema.TABLE, List.of(row));
            if (!call.equals("unread"))
                reading = reading.withTable(StackSchema.TABLE, List.of(RowImage.EMPTY, RowImage.EMPTY));
            if (Character.isUpperCase(call.charAt(0))) {
                RowImage wait = RowImage.EMPTY.with(WaitSchema.THREAD, "main").with(WaitSchema.CALL, "MPI_" + call);
                reading = reading.withTable(WaitSchema.TABLE, List.of(wait));
            }
            if (!call.equals("absent")) readings.add(reading);
        }
        return new Capture(readings, List.of()).jobs().getFirst();
    }

    @ParameterizedTest
    @CsvSource({
        "Recv Recv, Recv Recv, WAITING, possible-deadlock, they all receive",
        "Send Send, Send Send, WAITING, possible-deadlock, they all send",
        "Bcast Barrier, Bcast Barrier, WAITING, possible-deadlock, different collectives",
        "Finalize Wait, Finalize Wait, WAITING, possible-deadlock, the ranks in MPI_Finalize",
        "Allreduce Allreduce, Allreduce Allreduce, WAITING, mpi-calls, A job that runs",
        "Send Recv, Recv Recv, WAITING, mpi-calls, moved between two looks",
        "Recv Test, Recv Test, WAITING, mpi-calls, rank 1 is in no blocking",
        "Recv absent, Recv absent, WAITING, mpi-calls, may be the cause",
        "Test outside, outside outside, WAITING, mpi-calls, moved between two looks",
        "outside outside, outside outside, HEALTHY, mpi-calls, no rank was found inside",
        "outside absent, outside absent, WAITING, unseen-ranks, rank 1 could not be seen",
        "unread unread, unread unread, WAITING, unwatched, is not known"
    })
    void saysNoMoreThanTheStacksShow(String before, String now, Verdict verdict, String rule, String summary) {
        Diagnosis diagnosis = Diagnosis.of(job(before), job(now));
        assertThat(diagnosis.verdict()).isEqualTo(verdict);
        assertThat(diagnosis.findings().getFirst().rule()).isEqualTo(rule);
        assertThat(diagnosis.findings().getFirst().summary()).contains(summary);
    }
}
