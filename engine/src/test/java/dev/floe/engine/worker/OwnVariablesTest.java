package dev.floe.engine.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Overrides;
import dev.floe.engine.variable.Registry;
import dev.floe.testing.Await;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Variables that are set for one worker. */
class OwnVariablesTest {
    private static final byte[] SECRET = {1, 2, 3};
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    @BeforeAll
    static void declare() {
        Catalog.declareVariables();
    }

    private static Worker open(String name, String value) {
        return Catalog.openWorker(true, Overrides.NONE.with(name, value));
    }

    /** Whether a send to the worker itself is done with no receive. */
    private static boolean isBuffered(Worker worker, int bytes) {
        Request send = worker.endpoint(0).isend(1, MemorySegment.ofArray(new byte[bytes]));
        try (var message = worker.claim(1)) {
            assertThat(message.status().length()).isEqualTo(bytes);
            return send.test();
        } finally {
            send.await();
        }
    }

    @Test
    void eachWorkerChoosesItsOwnTransports() {
        try (Worker server = Catalog.openWorker(true);
                Worker remote = open("TRANSPORT", "^shm");
                Worker near = Catalog.openWorker(true)) {
            InetSocketAddress address =
                    server.listen(ANY_PORT, SECRET, Listener.Caller::accept).address();
            assertThat(remote.connect(address, SECRET, Await.DEADLINE).transport())
                    .isEqualTo("tcp");
            assertThat(near.connect(address, SECRET, Await.DEADLINE).transport())
                    .isEqualTo("shm");
        }
        assertThatThrownBy(() -> open("transport", "tpc"))
                .hasMessageContainingAll("transport=tpc [from api (one worker)]", "tcp");
    }

    @Test
    void limitsHoldForOneWorkerUntilARunTimeSet() {
        try (Worker limited = open("protocol_rendezvous_threshold", "1k");
                Worker frugal = open("protocol_tag_unexpected_budget", "2k");
                Worker other = Catalog.openWorker(true)) {
            assertThat(isBuffered(limited, 1024)).isTrue();
            assertThat(isBuffered(limited, 4096)).isFalse();
            assertThat(isBuffered(frugal, 4096)).isFalse();
            assertThat(isBuffered(other, 4096)).isTrue();
            try (Handle _ = Registry.global().override("protocol_eager_limit", "64k")) {
                assertThat(isBuffered(limited, 4096)).isTrue();
            }
            assertThat(isBuffered(limited, 4096)).isFalse();
        }
    }

    @Test
    void aMistakeNamesItsCure() {
        assertThatThrownBy(() -> open("fault_action", "freeze"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("governs the whole process", "-Dfloe.mca.fault_action=VALUE");
        assertThatThrownBy(() -> open("worker_spin_tim", "0")).hasMessageContaining("worker_spin_time");
        assertThatThrownBy(() -> open("worker_spin_time", "soon")).hasMessageContainingAll("'soon'", "must be a time");
    }
}
