package dev.floe.engine.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Threads;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.text.Log;
import dev.floe.engine.variable.Handle;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Serves the registered verbs, and {@code set}, to processes of the same user. Safe on any thread. */
public final class ControlSocket implements AutoCloseable {
    private static final int MAX_CLIENTS = 16;
    private static final long MILLIS_AFTER_FAILURE = 200;
    private static final Map<String, Handler> HANDLERS = new ConcurrentHashMap<>();

    /** Carries out one verb, on a thread of its own. It may take long, and may run several times at once. */
    public interface Handler {
        /** Gives the reply's words. The message of a {@link FloeException} reaches the user. */
        List<String> handle(List<String> arguments) throws IOException;
    }

    private final Path path;
    private @Nullable ServerSocketChannel server;
    private boolean closed;

    private ControlSocket(Path path) {
        this.path = path;
    }

    /** Gives the socket that belongs to a state file: the same name, ending in {@code .sock}. */
    public static Path beside(Path stateFile) {
        return FloeDirectory.companion(stateFile, ".sock");
    }

    /** Serves a verb in this process, in place of any earlier handler, before or after the socket starts. */
    public static Handle register(String verb, Handler handler) {
        HANDLERS.put(verb, handler);
        return new Handle() {
            @Override
            public void close() {
                HANDLERS.remove(verb, handler);
            }
        };
    }

    /**
     * Starts to serve. It returns at once: a daemon thread makes the socket, and clients wait for that. Close it before
     * the process ends, because the JVM delays its exit by 0.3 s for a thread that waits in {@code accept}.
     */
    public static ControlSocket start(Path path) {
        ControlSocket socket = new ControlSocket(path);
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

    static Handler handler(String verb) {
        if (verb.equals(SetVerb.NAME)) return new SetVerb();
        Handler handler = HANDLERS.get(verb);
        if (handler != null) return handler;
        TreeSet<String> verbs = new TreeSet<>(HANDLERS.keySet());
        verbs.add(SetVerb.NAME);
        throw new FloeException("The process does not serve '" + verb + "', only " + String.join(", ", verbs) + ".");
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

    private static void accept(ServerSocketChannel listening, UserPrincipal owner) {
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

    private static void serveInThread(SocketChannel client, UserPrincipal owner, Semaphore seats) throws IOException {
        try {
            Threads.startDaemon("floe-control-request", () -> {
                try {
                    Exchange.serve(client, owner);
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
