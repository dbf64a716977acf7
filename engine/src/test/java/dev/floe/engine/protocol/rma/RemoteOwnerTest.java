package dev.floe.engine.protocol.rma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.floe.engine.Floe;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.RemoteRegion.Atomic;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Worker;
import dev.floe.engine.os.Deadline;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A region whose owner is another process. */
class RemoteOwnerTest {
    private static final byte[] SECRET = "the secret of this test".getBytes(StandardCharsets.UTF_8);

    /** Prints its port and a key, and then serves. */
    static final class Owner {
        public static void main(String[] arguments) {
            try (Worker worker = Floe.openWorker()) {
                var listener = worker.listen(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), SECRET, Listener.Caller::accept);
                byte[] key =
                        worker.memory().register(worker.memory().allocate(8)).key();
                System.out.println(
                        listener.address().getPort() + " " + HexFormat.of().formatHex(key) + " ready");
                while (true) worker.progress(Await.DEADLINE);
            }
        }
    }

    @Test
    void aStoppedOwnerIsStillReachedAndADeadOneIsNoticed(@TempDir Path folder) {
        try (Child owner = Child.start(Map.of("FLOE_DIR", folder.toString()), Child.java(Owner.class));
                Worker worker = Floe.openWorker()) {
            owner.awaitOutput("ready");
            List<String> words = List.of(owner.out().split(" "));
            var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(words.get(0)));
            Endpoint endpoint = worker.connect(address, SECRET, Await.DEADLINE);
            RemoteRegion remote = endpoint.unpack(HexFormat.of().parseHex(words.get(1)));
            assertThat(remote.isDirect()).isTrue();

            Child.signal(owner.pid(), "STOP");
            remote.atomicLong(Atomic.ADD, 0, 5);
            assertThat(remote.atomicLong(Atomic.ADD, 0, 1)).isEqualTo(5);

            Child.signal(owner.pid(), "KILL");
            Deadline deadline = Deadline.after(Await.DEADLINE);
            RequestException failure = catchThrowableOfType(RequestException.class, () -> {
                while (!deadline.hasPassed()) remote.atomicLong(Atomic.ADD, 0, 1);
            });
            assertThat(failure.kind()).isEqualTo(RequestException.Kind.PEER_FAILED);
            assertThat(remote.isDirect()).isFalse();
        }
    }
}
