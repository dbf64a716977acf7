package dev.floe.engine.worker;

import dev.floe.engine.api.ActiveMessage;
import dev.floe.engine.api.ClaimedMessage;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Memory;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.api.Worker;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.component.VariableTable;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.memory.region.WorkerMemory;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.WorkerLock;
import dev.floe.engine.protocol.am.MessageReceiver;
import dev.floe.engine.protocol.am.MessageSender;
import dev.floe.engine.protocol.rendezvous.Rendezvous;
import dev.floe.engine.protocol.rma.RemoteMemory;
import dev.floe.engine.protocol.rows.WorkerRow;
import dev.floe.engine.protocol.stream.PeerStream;
import dev.floe.engine.protocol.tag.TagReceiver;
import dev.floe.engine.protocol.tag.TagSender;
import dev.floe.engine.protocol.waiting.Flusher;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.transport.Transports;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Overrides;
import dev.floe.engine.variable.Registry;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A worker: its core, the protocols on it, and its life from open to close. */
public final class LocalWorker implements Worker {
    // Closed workers keep their rows as evidence, until the next worker opens.
    private static final Queue<LocalWorker> CLOSED = new ConcurrentLinkedQueue<>();

    final WorkerCore core;
    final boolean inJob;
    final int jobRank;
    final int jobSize;
    final Tags tags;
    final Claims claims;
    final MessageSender messageSender;
    final PerPeer<PeerStream> streams;
    final PerPeer<PeerEndpoint> endpoints;
    final RemoteMemory remoteMemory;
    final Flusher flusher;
    final Set<SocketListener> listeners = ConcurrentHashMap.newKeySet();
    final AtomicInteger nextContext = new AtomicInteger(2);

    final Map<Channel, OutgoingConnection> dialling = new HashMap<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private final MessageReceiver messages;
    private final WorkerMemory memory;
    private final byte[] address;
    final WorkerRow row;
    private final boolean lingers;
    private final Handle history;
    private final CloseStack resources = new CloseStack();
    private final AtomicBoolean closing = new AtomicBoolean();

    /**
     * Where a worker stands.
     *
     * @param inJob whether it is the job's worker; any other is rank 0 of 1
     * @param isThread whether the job's ranks are threads of this process, which tools must then not take for one of them
     */
    public record Place(boolean inJob, int rank, int size, boolean singleHost, boolean isThread) {
        public static final Place ALONE = new Place(false, 0, 1, true);

        public Place(boolean inJob, int rank, int size, boolean singleHost) {
            this(inJob, rank, size, singleHost, false);
        }
    }

    /** Opens a worker, which {@link #start} completes. A failure leaves nothing open. */
    public LocalWorker(Place place, boolean threadSafe, List<TransportProvider> transports) {
        this(place, threadSafe, transports, Overrides.NONE);
    }

    /** Like the other, for a worker with values of its own. */
    public LocalWorker(Place place, boolean threadSafe, List<TransportProvider> transports, Overrides variables) {
        for (LocalWorker old = CLOSED.poll(); old != null; old = CLOSED.poll()) old.dropEvidence();
        inJob = place.inJob();
        jobRank = place.rank();
        jobSize = place.size();
        lingers = place.inJob() && !place.isThread() && jobSize > 1 && Faults.mayFreeze();
        try {
            resources.push(Registry.global().hold());
            StateFile.current().retain();
            resources.push(StateFile.current()::release);
            core = new WorkerCore(jobRank, jobSize, place.singleHost(), threadSafe, variables);
            resources.push(VariableTable.show(core.id, variables));
            row = core.operations.workerRow;
            resources.push(row::freeUnlessPublished);
            WorkerLock lock = core.lock;
            Operations operations = core.operations;
            Progress progress = core.progress;
            Channels channels = core.channels;
            Rendezvous rendezvous;
            try {
                memory = resources.push(new WorkerMemory(core.id));
                rendezvous = new Rendezvous(operations, channels, memory);
                TagReceiver receiver = new TagReceiver(operations, channels, rendezvous, jobSize);
                tags = new Tags(
                        lock, operations, progress, new TagSender(operations, progress, channels, receiver), receiver);
                resources.push(tags.receiver::close);
            } finally {
                resources.push(this::closeCore);
            }
            endpoints = new PerPeer<>(channels, PeerEndpoint.class, channel -> new PeerEndpoint(this, channel));
            channels.onEnd(this::announceEnd);
            claims = new Claims(lock, operations, progress, tags.receiver, endpoints::of);
            messages = new MessageReceiver(lock, operations, channels, rendezvous, endpoints::of);
            messageSender = new MessageSender(operations, progress, messages);
            streams = PeerStream.install(operations, progress, channels);
            remoteMemory = new RemoteMemory(lock, operations, progress, channels, rendezvous, memory);
            flusher = new Flusher(lock, operations, progress, core.waiter);
            core.openTransports(transports);
            address = core.channels.transports().address(tags.receiver.budget).encode();
        } catch (RuntimeException | Error e) {
            resources.closeAfter(e);
            throw e;
        }
        row.publish(
                place.inJob() && !place.isThread(),
                threadSafe,
                String.join(",", core.channels.transports().open().keySet()));
        if (place.isThread()) core.lock.leaveToNextThread();
        history = Faults.addHistory(core::lastOperations);
        Faults.guardThread();
    }

    /** What the other ranks need in order to reach this worker. It holds secrets. */
    public byte[] address() {
        return address.clone();
    }

    /** Takes the address of every rank, its own among them. */
    public LocalWorker start(byte[][] addresses) {
        core.channels.setAddresses(addresses);
        core.start();
        return this;
    }

    public void setErrorHandler(Consumer<? super Throwable> handler) {
        core.operations.setErrorHandler(handler);
    }

    /** Makes every pending and later request fail, from the worker's next poll on. Safe on any thread. */
    public void failSoon(String reason) {
        if (!closing.get()) core.failSoon(reason);
    }

    /** For tools that describe the transports. */
    public Transports transports() {
        return core.channels.transports();
    }

    @Override
    public boolean isThreadSafe() {
        return core.lock.isThreadSafe();
    }

    @Override
    public Memory memory() {
        return memory;
    }

    @Override
    public Listener listen(InetSocketAddress where, byte[] secret, Listener.Handler handler) {
        core.lock.enterOpen();
        try {
            SocketListener listener = new SocketListener(
                    this, ConnectionHello.requireResolved(where), secret, Objects.requireNonNull(handler));
            listeners.add(listener);
            row.addListeners(1);
            return listener;
        } finally {
            core.lock.exit();
        }
    }

    @Override
    public Endpoint connect(InetSocketAddress where, byte[] secret, Duration timeout) {
        return new OutgoingConnection(this, where, secret, timeout).connect();
    }

    @Override
    public CompletableFuture<Endpoint> connectAsync(InetSocketAddress where, byte[] secret, Duration timeout) {
        return new OutgoingConnection(this, where, secret, timeout).start();
    }

    private void announceEnd(Channel channel) {
        PeerEndpoint endpoint = endpoints.existing(channel);
        if (endpoint != null) endpoint.announceEnd();
        OutgoingConnection call = dialling.get(channel);
        if (call != null && channel.endKind() == RequestException.Kind.CLOSED) call.failAsClosed();
    }

    @Override
    public List<Endpoint> endpoints() {
        return core.lock.locked(() -> core.channels.live().stream()
                .filter(channel -> channel.endKind() == null && channel.address() != null && !channel.isSelf())
                .<Endpoint>map(endpoints::of)
                .toList());
    }

    @Override
    public void wakeUp() {
        // One is enough, however long nobody comes for it.
        if (wakeUps.availablePermits() > 0) return;
        wakeUps.release();
        if (!isThreadSafe()) core.progress.post(() -> {});
    }

    @Override
    public Endpoint endpoint(int id) {
        core.lock.enterOpen();
        try {
            Channel channel = core.channels.byNumber(id);
            if (channel == null) throw new IllegalArgumentException("There is no endpoint " + id + ".");
            return endpoints.of(channel);
        } finally {
            core.lock.exit();
        }
    }

    @Override
    public void onMessage(int id, ActiveMessage.@Nullable Handler handler) {
        core.lock.runLocked(() -> {
            // A closed worker's row may be another's by now.
            if (!core.lock.isClosed()) messages.setHandler(id, handler);
        });
    }

    @Override
    public Status receive(long tag, MemorySegment buffer) {
        return core.operations.statuses.orMissed(tags.receiveFound(null, null, 0, tag, buffer));
    }

    @Override
    public Request ireceive(long tag, long mask, MemorySegment buffer) {
        return tags.receive(null, null, 0, tag, mask, buffer, 0, buffer.byteSize());
    }

    @Override
    public ClaimedMessage claim(long tag) {
        return claims.claim(null, null, 0, tag);
    }

    @Override
    public Optional<ClaimedMessage> tryClaim(long tag, Duration timeout) {
        return claims.tryClaim(null, null, 0, tag, timeout);
    }

    @Override
    public int progress() {
        return core.progress.pollForUser();
    }

    @Override
    public int progress(Duration timeout) {
        if (isThreadSafe()) {
            awaitWakeUp(timeout);
            return 0;
        }
        if (core.lock.isClosed()) return 0;
        // Another call's poll may have taken the task that came with a wake-up.
        int work = core.waiter.untilWork(wakeUps.availablePermits() > 0 ? Duration.ZERO : timeout);
        if (wakeUps.availablePermits() > 0) wakeUps.drainPermits();
        return work;
    }

    private void awaitWakeUp(Duration timeout) {
        try {
            if (wakeUps.tryAcquire(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)) wakeUps.drainPermits();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void flush(Duration timeout) {
        flush(core.channels.live(), _ -> true, Deadline.after(timeout));
    }

    void flush(List<Channel> channels, Predicate<Operation> which, Deadline deadline) {
        core.progress.requireMayBlock();
        // Operations on a peer's mapped memory are plain stores, which this orders before whatever follows.
        VarHandle.fullFence();
        List<String> unfinished = flusher.flush(channels, which, deadline);
        if (!unfinished.isEmpty()) throw CloseReport.timeout("the flush", unfinished);
    }

    @Override
    public void close(Duration timeout) {
        List<String> undelivered = finish(timeout);
        if (!undelivered.isEmpty()) throw CloseReport.timeout("the close", undelivered);
    }

    @Override
    public void close() {
        CloseReport.warnOfUndelivered(finish(core.variables().get(WorkerVariables.CLOSE_TIMEOUT)));
    }

    /** Refuses a close from inside a handler or callback, before anything is half closed. */
    public void requireClosable() {
        if (!closing.get()) core.lock.runLocked(core.progress::requireOutsideHandler);
    }

    private List<String> finish(Duration timeout) {
        requireClosable();
        if (closing.getAndSet(true)) return List.of();
        try (resources) {
            for (SocketListener listener : listeners) listener.close();
            core.lock.runLocked(() -> List.copyOf(dialling.values()).forEach(OutgoingConnection::failAsClosed));
            List<String> undelivered = flusher.finish(core.channels.live(), Deadline.after(timeout), !lingers);
            core.lock.runLocked(() -> {
                CloseReport.warnOfUnmatched(tags.receiver.unmatched());
                core.operations.collectLeaks(memory.leaks());
            });
            return undelivered;
        } finally {
            row.markClosed();
            CLOSED.add(this);
        }
    }

    private void closeCore() {
        core.close();
        if (lingers && closing.get()) DelayedClose.later(core);
        else core.hangUp();
    }

    private void dropEvidence() {
        history.close();
        core.lock.runLocked(tags.receiver::freeRows);
        core.freeRows();
        row.free();
    }
}
