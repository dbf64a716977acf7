package dev.floe.engine.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Ranks;
import dev.floe.testing.contract.Contract;
import dev.floe.testing.contract.Party;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContractTest {
    @ParameterizedTest(name = "{0}, {1} ranks, thread-safe: {2}")
    @CsvSource({
        "self,1,false",
        "shm,1,false",
        "tcp,1,false",
        "shm,2,false",
        "tcp,2,false",
        "self,1,true",
        "shm,3,true",
        "tcp,4,true"
    })
    void everyTransportKeepsTheContract(String transport, int size, boolean threadSafe) {
        run(size, Map.of("transport", transport), threadSafe, transport);
    }

    @Test
    void soDoesTheSmallestRing() {
        run(2, Map.of("transport", "shm", "transport_shm_ring_size", "16k"), false, "shm");
    }

    private static void run(int size, Map<String, String> variables, boolean threadSafe, String transport) {
        Ranks.run(size, variables, threadSafe, rank -> {
            Party party = new Party(rank, rank.worker());
            Contract.runAll(party);
            assertThat(party.toNext().transport()).isEqualTo(transport);
        });
    }
}
