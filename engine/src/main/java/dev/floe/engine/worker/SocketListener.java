package dev.floe.engine.worker;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.Listener;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.InetSockets;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.transport.tcp.Acceptor;
import dev.floe.engine.transport.tcp.ConnectionManager;
import dev.floe.engine.transport.tcp.Handshake;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A listener. Handshakes run on the acceptor's threads; each decision is made in the thread that drives the worker. */
final class SocketListener implements Listener {
    // Each has a thread, which waits for as long as the worker is not driven.
    private static final int MAX_UNDECIDED = 1024;
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(10);

    private final LocalWorker worker;
    private final Handler handler;
    private final Acceptor acceptor;
    private final InetSocketAddress address;
    private final Set<ConnectionRequest> undecided = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    SocketListener(LocalWorker worker, InetSocketAddress wanted, byte[] secret, Handler handler) {
        this.worker = worker;
        this.handler = handler;
        Acceptor opened = null;
        try {
            opened = new Acceptor(ConnectionHello.requireSecret(secret), this::serve);
            address = opened.listen(wanted);
        } catch (IOException e) {
            if (opened != null) opened.close();
            throw new FloeException(
                    "cannot listen on " + InetSockets.text(wanted) + ": " + e.getMessage()
                            + ". Choose an address of this host and a free port, or port 0.",
                    e);
        }
        acceptor = opened;
        acceptor.start();
    }

    private boolean serve(byte[] question, Handshake handshake, int socket) throws IOException {
        if (question.length < Long.BYTES) return false;
        handshake.applyOptions(worker.core.variables());
        ConnectionRequest call = new ConnectionRequest(worker, question, InetSockets.peerAddress(socket));
        undecided.add(call);
        if (closed) call.turnAway("the listener has closed");
        else if (undecided.size() > MAX_UNDECIDED)
            call.turnAway(MAX_UNDECIDED + " callers are waiting for the server already");
        // A caller says nothing more until it is answered, so input means that it has given up.
        else worker.core.progress.post(() -> call.decide(handler, () -> Sockets.await(socket, Sockets.READABLE, 0)));
        byte[] answer = call.answer.join();
        undecided.remove(call);
        ConnectionManager manager = call.manager;
        try {
            handshake.answer(answer, Deadline.after(TIME_TO_ANSWER));
        } catch (Handshake.Failure _) {
            // An accepted caller who has gone is noticed by the transport, like any other peer.
        }
        if (manager != null) manager.deliver(call.id, socket);
        return manager != null;
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        closed = true;
        acceptor.close();
        for (ConnectionRequest call : undecided) call.turnAwayUnlessInHandler();
        if (worker.listeners.remove(this)) worker.row.addListeners(-1);
    }
}
