package dev.floe.engine.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Threads;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.text.Log;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Serves requests to processes of the same user. Safe on any thread. */
public final class ControlSocket implements AutoCloseable {
    private static final int MAX_CLIENTS = 16;
    private static final long MILLIS_AFTER_FAILURE = 200;
    /** Carries out one verb, on a thread of its own. It may take long, and may run several times at once. */
    public interface Handler {
        /** Gives the reply's words. The message of a {@link FloeException} reaches the user. */
        List<String> handle(String verb, List<String> arguments);
    }

    private final Path path;
    private final Handler handler;
    private @Nullable ServerSocketChannel server;
    private boolean closed;

    private ControlSocket(Path path, Handler handler) {
        this.path = path;
        this.handler = handler;
    }

    /** Gives the socket that belongs to a state file: the same name, ending in {@code .sock}. */
    public static Path beside(Path stateFile) {
        return FloeDirectory.companion(stateFile, ".sock");
    }

    /**
     * Starts to serve. It returns at once: a daemon thread makes the socket, and clients wait for that. Close it before
     * the process ends, because the JVM delays its exit by 0.3 s for a thread that waits in {@code accept}.
     */
    public static ControlSocket start(Path path, Handler handler) {
        ControlSocket socket = new ControlSocket(path, handler);
        Threads.startDaemon("floe-control", socket::serve);
        return socket;
    }

    /** Stops serving and removes the socket's file. Requests under way are finished. */
    @Override
    public synchronized void close() {
        closed = true;
        if (server == null) return;
        try {
            server.close();
            server = null;
            Files.deleteIfExists(path);
        } catch (IOException e) {
            Log.warn("cannot remove the control socket " + path + ": " + e.getMessage());
        }
    }

    private void serve() {
        ServerSocketChannel listening;
        UserPrincipal owner;
        synchronized (this) {
            if (closed) return;
            try (SocketPath reachable = new SocketPath(path)) {
                listening = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
                server = listening;
                // A dead process with the same pid may have left its socket.
                Files.deleteIfExists(path);
                listening.bind(reachable.address());
                owner = Files.getOwner(path);
            } catch (IOException e) {
                Log.warn("cannot make the control socket " + path + ": " + e.getMessage()
                        + ". Tools can read this process, but not change it.");
                close();
                return;
            }
        }
        accept(listening, owner);
    }

    private void accept(ServerSocketChannel listening, UserPrincipal owner) {
        Semaphore seats = new Semaphore(MAX_CLIENTS);
        while (listening.isOpen()) {
            seats.acquireUninterruptibly();
            try {
                serveInThread(listening.accept(), owner, seats);
            } catch (IOException | OutOfMemoryError closedOrOutOfResources) {
                seats.release();
                if (listening.isOpen()) Threads.rest(MILLIS_AFTER_FAILURE);
            }
        }
    }

    private void serveInThread(SocketChannel client, UserPrincipal owner, Semaphore seats) throws IOException {
        try {
            Threads.startDaemon("floe-control-request", () -> {
                try {
                    ServerConnection.serve(client, owner, handler);
                } finally {
                    seats.release();
                }
            });
        } catch (OutOfMemoryError atTheLimitOfThreads) {
            client.close();
            throw atTheLimitOfThreads;
        }
    }
}
