package dev.floe.engine.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Ranks;
import dev.floe.testing.contract.Contract;
import dev.floe.testing.contract.Party;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ContractTest {
    record Job(String transport, int size, boolean threadSafe, String ringSize) {
        @Override
        public String toString() {
            return size + (threadSafe ? " thread-safe" : "") + " on " + transport
                    + (ringSize.isEmpty() ? "" : " with rings of " + ringSize);
        }
    }

    private static final List<Job> JOBS = List.of(
            new Job("self", 1, false, ""),
            new Job("shm", 1, false, ""),
            new Job("tcp", 1, false, ""),
            new Job("shm", 2, false, ""),
            new Job("shm", 2, false, "16k"),
            new Job("tcp", 2, false, ""),
            new Job("self", 1, true, ""),
            new Job("shm", 3, true, ""),
            new Job("tcp", 4, true, ""));

    static Stream<Arguments> scenarios() {
        return JOBS.stream().flatMap(job -> Contract.scenarios().stream().map(scenario -> Arguments.of(scenario, job)));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("scenarios")
    void keepsTheContract(Contract.Scenario scenario, Job job) {
        Map<String, String> variables = job.ringSize.isEmpty()
                ? Map.of("transport", job.transport)
                : Map.of("transport", job.transport, "transport_shm_ring_size", job.ringSize);
        Ranks.run(job.size, variables, job.threadSafe, rank -> {
            Party party = new Party(rank, rank.worker());
            // Without a link, the first messages of a scenario would never take the fast path.
            assertThat(party.toNext().transport()).isEqualTo(job.transport);
            rank.barrier();
            scenario.run(party);
        });
    }
}
