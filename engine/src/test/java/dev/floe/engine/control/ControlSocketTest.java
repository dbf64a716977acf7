package dev.floe.engine.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Deadline;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(200)
class ControlSocketTest {
    private static final long SELF = ProcessHandle.current().pid();

    @TempDir
    Path folder;

    /** Counts the requests that it gets, until its input ends. */
    static final class Server {
        public static void main(String[] arguments) throws IOException {
            AtomicInteger calls = new AtomicInteger();
            try (var _ = ControlSocket.start(
                    Path.of(arguments[0]), (_, _) -> List.of(Integer.toString(calls.incrementAndGet())))) {
                System.in.readAllBytes();
            }
        }
    }

    private static ControlClient client(Path socket) {
        return new ControlClient(socket, SELF, Await.DEADLINE);
    }

    @Test
    void servesAtADeepPathWithSpacesAndRemovesItsFile() throws IOException {
        Path deep = Files.createDirectories(folder.resolve("a long name ".repeat(15) + "end"));
        Path path = ControlSocket.beside(deep.resolve("12-ab.state"));
        try (var _ = ControlSocket.start(path, (_, arguments) -> arguments)) {
            assertThat(client(path).call("echo", "a b\n", "", "\u20ac")).containsExactly("a b\n", "", "\u20ac");
            assertThat(deep.resolve("12-ab.sock")).exists();
        }
        assertThat(deep).isEmptyDirectory();
    }

    @Test
    void failuresReachTheClientAndTheServerCarriesOn() {
        Path path = folder.resolve("s.sock");
        ControlSocket.Handler handler = (verb, arguments) ->
                verb.equals("first") ? List.of(arguments.getFirst()) : new Verbs().handle(verb, arguments);
        try (var _ = ControlSocket.start(path, handler)) {
            ControlClient client = client(path);
            assertThatThrownBy(() -> client.call("dance")).hasMessageContainingAll("'dance'", "stacks", "set");
            assertThatThrownBy(() -> client.call("first")).hasMessageContaining("NoSuchElementException");
            assertThatThrownBy(() -> client.call("set", "mca_strict", "banana")).hasMessageContaining("banana");
            assertThatThrownBy(() -> client.call("first", "x".repeat(70_000))).hasMessageContaining("64 KiB");
            assertThat(client.call("first", "1", "2")).containsExactly("1");
        }
    }

    @Test
    void anOversizedRequestIsRefusedWhileASilentClientWaits() throws IOException {
        Path path = folder.resolve("s.sock");
        try (var _ = ControlSocket.start(path, (_, arguments) -> arguments)) {
            client(path).call("echo");
            try (var _ = SocketChannel.open(UnixDomainSocketAddress.of(path));
                    SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
                    Connection connection = new Connection(channel)) {
                Deadline deadline = Deadline.after(Await.DEADLINE);
                assertThat(connection.receive(1000, deadline)).containsExactly("ready");
                channel.write(ByteBuffer.wrap(new byte[] {'F', 'L', 'C', '1', 0x7f, 0, 0, 0}));
                assertThat(connection.receive(1000, deadline).toString()).contains("error", "1 to 65536 bytes");
            }
        }
    }

    @Test
    void aPeerWhoIsNotTheOwnerIsRefused() throws IOException {
        Needs.that(!System.getProperty("user.name").equals("nobody"), "a user other than nobody");
        UserPrincipal owner =
                folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody");
        Path path = folder.resolve("s.sock");
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(path));
            try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
                    Connection connection = new Connection(channel)) {
                ServerConnection.serve(server.accept(), owner, new Verbs());
                assertThat(connection.receive(1000, Deadline.after(Await.DEADLINE)))
                        .startsWith("error")
                        .anyMatch(word -> word.contains("belongs to nobody"));
            }
        }
    }

    @Test
    void aSilentServerTimesOut() throws IOException {
        Path path = folder.resolve("s.sock");
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(path));
            assertThatThrownBy(() -> new ControlClient(path, SELF, Duration.ofMillis(50)).call("count"))
                    .hasMessageContainingAll("did not answer within 50 ms", "Nothing was changed");
        }
    }

    @Test
    void aStoppedOrDeadProcessIsExplainedAndGetsNoLateRequest() {
        Path path = folder.resolve("s.sock");
        ControlClient client;
        try (Child child = Child.start(Map.of(), Child.java(Server.class, path.toString()))) {
            client = new ControlClient(path, child.pid(), Await.DEADLINE);
            assertThat(client.call("count")).containsExactly("1");

            Child.signal(child.pid(), "STOP");
            Await.until("the server has stopped", () -> isStopped(child.pid()));
            assertThatThrownBy(() -> client.call("count")).hasMessageContaining("kill -CONT " + child.pid());
            Child.signal(child.pid(), "CONT");
            assertThat(client.call("count")).containsExactly("2");
        }
        assertThatThrownBy(() -> client.call("count"))
                .isInstanceOf(FloeException.class)
                .hasMessageContaining("has ended");
    }

    private static boolean isStopped(long pid) {
        try {
            return Files.readString(Path.of("/proc/" + pid + "/status")).contains("T (stopped)");
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
