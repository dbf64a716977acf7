package dev.floe.engine.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.InetSockets;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.variable.Registry;
import dev.floe.testing.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A dial to a peer with two addresses, of which the second refuses. */
class ConnectionManagerTest {
    // It reaches loopback, but no interface has it, so it stands for another host.
    private static final InetAddress ELSEWHERE = InetAddress.ofLiteral("127.0.0.2");
    private static final InetAddress HERE = InetAddress.ofLiteral("127.0.0.1");
    private static final int SO_KEEPALIVE = 9;

    private final byte[] key = new byte[TcpAddress.KEY_BYTES];
    private final CloseStack resources = new CloseStack();
    private final ConnectionManager manager = new ConnectionManager(() -> {});

    @BeforeEach
    void beImpatient() {
        Catalog.declareVariables();
        resources.push(Registry.global().override("transport_tcp_connect_timeout", "100ms"));
        resources.push(manager);
    }

    @AfterEach
    void close() {
        resources.close();
    }

    private void dial(InetSocketAddress first) throws IOException {
        // Bound and not listening, so that nobody else can get the port.
        Socket dead = resources.push(new Socket());
        dead.bind(new InetSocketAddress(ELSEWHERE, 0));
        manager.dial(1, 0, new TcpAddress(key, 1, List.of(first, (InetSocketAddress) dead.getLocalSocketAddress())));
    }

    private ServerSocket dialStranger(InetAddress host) throws IOException {
        ServerSocket stranger = resources.push(new ServerSocket(0, 64, host));
        dial((InetSocketAddress) stranger.getLocalSocketAddress());
        return stranger;
    }

    private ConnectionManager.Arrival outcome() {
        Await.until("the dial has ended", manager::hasArrivals);
        return manager.nextArrival();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aServerThatWaitsForARequestOrHangsUpIsNoPausedPeer(boolean waits) throws IOException {
        ServerSocket stranger = dialStranger(ELSEWHERE);
        Thread.ofPlatform().daemon().start(() -> {
            while (!stranger.isClosed()) {
                try (Socket caller = stranger.accept()) {
                    if (waits) caller.getInputStream().readAllBytes();
                } catch (IOException _) {
                    // The test has ended.
                }
            }
        });
        assertThat(outcome().failure()).containsSubsequence("hung up", "Connection refused");
    }

    @Test
    void norIsSilenceAtAnAddressThatLeadsToThisHost() throws IOException {
        dialStranger(HERE);
        assertThat(outcome().failure()).containsSubsequence("got no answer", "Connection refused");
    }

    // One side may count the connection as made, and fill the window, while the other is paused in the handshake.
    @Test
    void bothSidesSendKeepalivesBeforeTheAnswer() throws IOException {
        AtomicReference<List<Boolean>> keepalives = new AtomicReference<>();
        int caller = InetSockets.open(new InetSocketAddress(HERE, 0));
        resources.push(() -> Libc.close(caller));
        Acceptor acceptor = resources.push(new Acceptor(key, (question, handshake, socket) -> {
            keepalives.set(List.of(sendsKeepalives(caller), sendsKeepalives(socket)));
            handshake.answer(question, Deadline.after(Await.DEADLINE));
            return false;
        }));
        InetSocketAddress address = acceptor.listen(new InetSocketAddress(HERE, 0));
        acceptor.start();
        Deadline deadline = Deadline.after(Await.DEADLINE);
        new Handshake(caller, key, () -> false).ask(address, new byte[1], deadline, deadline);
        assertThat(keepalives.get()).containsExactly(true, true);
    }

    private static boolean sendsKeepalives(int socket) throws IOException {
        return Sockets.option(socket, Sockets.SOL_SOCKET, SO_KEEPALIVE, Integer.BYTES)
                        .getInt()
                != 0;
    }

    @Test
    void aPausedPeerIsWaitedFor() throws IOException, InterruptedException {
        ConnectionManager theirs = resources.push(new ConnectionManager(() -> {}));
        Acceptor paused = resources.push(new Acceptor(key, theirs::answer));
        dial(paused.listen(new InetSocketAddress(ELSEWHERE, 0)));
        Thread.sleep(800);
        paused.start();
        ConnectionManager.Arrival arrival = outcome();
        assertThat(arrival.failure()).isEmpty();
        Libc.close(arrival.socket());
    }
}
