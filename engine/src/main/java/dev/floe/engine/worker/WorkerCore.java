package dev.floe.engine.worker;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Poller;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.ProtocolVariables;
import dev.floe.engine.protocol.WorkerLock;
import dev.floe.engine.protocol.waiting.ProgressThread;
import dev.floe.engine.protocol.waiting.Waiter;
import dev.floe.engine.protocol.waiting.WildcardReceives;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.transport.Transports;
import dev.floe.engine.variable.Overrides;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Builds the parts that all of a worker's protocols stand on, closes them in order, and is what its transports see. */
public final class WorkerCore implements TransportContext, Overrides.Holder {
    private static final AtomicInteger NEXT_ID = new AtomicInteger();

    public final int id = NEXT_ID.getAndIncrement();
    public final WorkerLock lock;
    public final Operations operations;
    public final Progress progress;
    public final Channels channels;
    public final WildcardReceives wildcards;
    public final Waiter waiter;

    private final int rank;
    private final boolean singleHost;
    private final Poller poller;
    private final @Nullable ProgressThread progressThread;

    public WorkerCore(int rank, int size, boolean singleHost, boolean threadSafe, Overrides variables) {
        this.rank = rank;
        this.singleHost = singleHost;
        try {
            poller = new Poller();
        } catch (OsException e) {
            throw new FloeException("cannot open a worker: " + e.getMessage(), e);
        }
        lock = new WorkerLock(threadSafe, variables.get(ProtocolVariables.STRICT));
        operations = new Operations(id, lock, variables);
        progress = new Progress(lock, operations, poller);
        channels = new Channels(operations, progress, rank, size);
        wildcards = new WildcardReceives(operations, progress, channels);
        waiter = new Waiter(lock, progress, wildcards, poller);
        operations.setDriver(waiter);
        progressThread =
                threadSafe ? new ProgressThread("floe-worker-" + id, lock, progress, poller, this::abort) : null;
    }

    void openTransports(List<TransportProvider> builtIn) {
        channels.setTransports(new Transports(builtIn, this));
        progress.setTransports(channels.transports().open().values());
    }

    /** Starts a thread-safe worker's own thread, once every handler and address is in place. */
    void start() {
        if (progressThread != null) progressThread.start();
    }

    List<String> lastOperations() {
        return operations.recent.lines(id, channels::label);
    }

    /** Fails what is still pending. The transports stay until {@link #hangUp}, and the rows until {@link #freeRows}. */
    public void close() {
        if (progressThread != null) progressThread.stop();
        operations.eagerLimit.close();
        lock.enter();
        try {
            lock.close("This job or worker has been closed.");
            failAll("its job or worker was closed");
        } finally {
            lock.exitQuietly();
        }
    }

    void failSoon(String reason) {
        progress.post(() -> {
            lock.close("This job has stopped, because " + reason + ".");
            failAll(reason);
        });
    }

    private void failAll(String reason) {
        operations.keepRows();
        try {
            for (Channel channel : channels.live()) channel.end(RequestException.Kind.CLOSED, reason);
            for (Operation request : operations.pending(null)) request.fail(RequestException.Kind.CLOSED, reason);
        } finally {
            operations.runCallbacks();
        }
    }

    /** Ends a worker whose own thread cannot go on, so that nobody waits for it. Its peers see it fail. */
    private void abort(Throwable cause) {
        lock.enter();
        try {
            lock.close("This job or worker has stopped, because its thread failed: " + cause);
            failAll("its worker's thread failed: " + cause);
            for (Channel channel : channels.live()) channel.closeLink();
            channels.transports().close();
        } finally {
            lock.exitQuietly();
        }
    }

    /** Releases the transports, after any goodbye that was put off. */
    public void hangUp() {
        try (poller) {
            channels.hangUp();
        }
    }

    public void freeRows() {
        lock.enter();
        try {
            operations.freeRows();
            channels.freeRows();
        } finally {
            lock.exitQuietly();
        }
    }

    @Override
    public Overrides variables() {
        return operations.variables;
    }

    @Override
    public boolean isSingleHost() {
        return singleHost;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public @Nullable Peer peer(long peerId) {
        Channel channel = channels.byId(peerId);
        return channel == null || channel.endKind() != null ? null : channel;
    }

    @Override
    public void wake() {
        poller.wake();
    }

    @Override
    public void watch(int descriptor, boolean writable, Runnable ready) {
        poller.watch(descriptor, writable, ready);
    }

    @Override
    public void unwatch(int descriptor) {
        poller.unwatch(descriptor);
    }

    @Override
    public void pollDescriptors() {
        progress.pollDescriptors();
    }
}
