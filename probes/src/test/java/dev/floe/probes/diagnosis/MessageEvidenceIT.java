package dev.floe.probes.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.schema.EnvelopeSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.schema.Writer;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.model.JobState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the verdicts on native jobs to their word, over random programs. */
class MessageEvidenceIT {
    private static final int SEEDS = Integer.getInteger("floe.seeds", 1500);

    /** A stalled wait, but too young to count as observed. */
    private static final long YOUNG = 150;

    private static final long OLD = 60_000;

    private static Set<Integer> deadlocked(JobState job) {
        return Diagnosis.of(job).findings().stream()
                .filter(finding -> finding.verdict() == Verdict.DEADLOCK)
                .flatMap(finding -> finding.ranks().stream())
                .collect(Collectors.toSet());
    }

    private static void assertNoneGoesOn(long seed, UnaryOperator<RowImage> damage) {
        ModelledMpi mpi = new ModelledMpi(seed);
        Map<Integer, Long> accused = new HashMap<>();
        while (mpi.step())
            deadlocked(mpi.read(YOUNG, damage)).forEach(rank -> accused.putIfAbsent(rank, mpi.waitOf(rank)));
        accused.forEach((rank, wait) ->
                assertThat(mpi.waitOf(rank)).as("seed %d, rank %d", seed, rank).isEqualTo(wait));
    }

    @Test
    void aRankThatIsCalledDeadlockedNeverGoesOn() {
        for (long seed = 0; seed < SEEDS; seed++) assertNoneGoesOn(seed, row -> row);
    }

    @Test
    void aMissingColumnProvesNothing() {
        List<String> columns = Stream.of(QueueSchema.TABLE, EnvelopeSchema.TABLE, WaitSchema.TABLE)
                .flatMap(table -> table.columns(Writer.MONITOR).stream())
                .map(column -> column.name())
                .distinct()
                .toList();
        for (long seed = 0; seed < SEEDS; seed++) {
            String lost = columns.get((int) (seed % columns.size()));
            assertNoneGoesOn(seed, row -> {
                Map<String, Object> values = new HashMap<>(row.values());
                values.remove(lost);
                return new RowImage(values);
            });
        }
    }

    @Test
    void aJobThatHasComeToRestIsCalledDeadlockedOrPossiblySo() {
        int hung = 0;
        int proved = 0;
        for (long seed = 0; seed < SEEDS; seed++) {
            ModelledMpi mpi = new ModelledMpi(seed);
            while (mpi.step()) Thread.onSpinWait();
            Diagnosis diagnosis = Diagnosis.of(mpi.read(OLD, row -> row));
            List<String> rules = diagnosis.findings().stream()
                    .map(Finding::rule)
                    .filter(rule -> rule.endsWith("deadlock"))
                    .toList();
            assertThat(rules)
                    .as(
                            "seed %d: %s",
                            seed,
                            diagnosis.stalls().stream().map(Stall::describe).toList())
                    .hasSize(mpi.blocked().isEmpty() ? 0 : 1);
            hung += rules.size();
            proved += diagnosis.hasDeadlock() ? 1 : 0;
        }
        assertThat(hung).isGreaterThan(SEEDS / 2);
        assertThat(proved).isGreaterThan(hung * 9 / 10);
    }
}
