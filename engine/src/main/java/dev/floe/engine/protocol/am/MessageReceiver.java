package dev.floe.engine.protocol.am;

import dev.floe.engine.api.ActiveMessage;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Request;
import dev.floe.engine.os.Raw;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.CompletedRequest;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.RunningHandlers;
import dev.floe.engine.protocol.SizeRoutes;
import dev.floe.engine.protocol.WorkerLock;
import dev.floe.engine.protocol.rendezvous.Rendezvous;
import dev.floe.engine.protocol.rows.Route;
import dev.floe.engine.protocol.rows.WorkerErrors;
import dev.floe.engine.protocol.rows.WorkerRow;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.protocol.wire.ProtocolViolation;
import dev.floe.engine.ring.RingReader;
import dev.floe.engine.schema.Service;
import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.spi.Link;
import dev.floe.engine.text.Log;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The receiving half of active messages. It is also the message that a handler sees, so none is allocated. */
public final class MessageReceiver implements ActiveMessage {
    final PerPeer<SizeRoutes> routes;
    private final WorkerLock lock;
    private final Operations operations;
    private final WorkerRow workerRow;
    final Rendezvous rendezvous;
    private final Function<Channel, Endpoint> endpoints;
    private final MessageCopy headerCopy = new MessageCopy(MAX_HEADER);
    private final MessageCopy payloadCopy = new MessageCopy(Link.PAYLOAD_LIMIT);
    private final Consumer<Operation> protectCopies;
    private @Nullable RunningHandlers lastRunning;
    private @Nullable Handler[] handlers = new Handler[16];

    // The message in hand. The channel and the segment are stored only when they change: it spares the GC's barrier.
    private @Nullable Channel from;
    private @Nullable SizeRoutes fromRoutes;
    private CompletedRequest last = CompletedRequest.REQUEST;
    private MemorySegment data = MemorySegment.NULL;
    private boolean inHandler;
    private int id;
    private long headerOffset;
    private int headerLength;
    private long length;
    private long senderId;
    private boolean taken;

    public MessageReceiver(
            WorkerLock lock,
            Operations operations,
            Channels channels,
            Rendezvous rendezvous,
            Function<Channel, Endpoint> endpoints) {
        this.lock = lock;
        this.operations = operations;
        workerRow = operations.workerRow;
        this.rendezvous = rendezvous;
        this.endpoints = endpoints;
        routes = new PerPeer<>(channels, SizeRoutes.class, channel -> new SizeRoutes(channel, Service.ACTIVE_MESSAGE));
        routes.everyTick(SizeRoutes::refresh);
        channels.handle(Frames.MESSAGE_EAGER, this::onEager);
        channels.handle(Frames.MESSAGE_OFFER, this::onOffer);
        protectCopies = protector(headerCopy, payloadCopy);
    }

    // Static, because a thread keeps the last one, which must not keep a closed worker alive.
    private static Consumer<Operation> protector(MessageCopy header, MessageCopy payload) {
        return send -> {
            header.leaveTo(send);
            payload.leaveTo(send);
        };
    }

    static void checkId(int id) {
        if (id < 0 || id > MAX_ID)
            throw new IllegalArgumentException("A handler's id is 0 to " + MAX_ID + ", not " + id + ".");
    }

    public void setHandler(int handlerId, @Nullable Handler handler) {
        checkId(handlerId);
        if (handlerId >= handlers.length) handlers = Arrays.copyOf(handlers, handlerId + 1);
        workerRow.addHandlers((handler == null ? 0 : 1) - (handlers[handlerId] == null ? 0 : 1));
        handlers[handlerId] = handler;
    }

    private boolean onEager(Channel peer, int header, long word, MemorySegment frame, long offset, int size) {
        if (word < 0 || word > Math.min(size, MAX_HEADER)) throw new ProtocolViolation("a header that does not fit");
        senderId = 0;
        length = size - word;
        routesOf(peer).eager.countReceived(Frames.number(header), length);
        dispatch(peer, header, frame, offset, (int) word);
        return true;
    }

    private boolean onOffer(Channel peer, int header, long word, MemorySegment frame, long offset, int size) {
        senderId = Frames.field(frame, offset, size, 0);
        if (word < 0 || senderId == 0 || size - Long.BYTES > MAX_HEADER)
            throw new ProtocolViolation("a malformed offer");
        length = word;
        routesOf(peer).rendezvous.countReceived(Frames.number(header), length);
        dispatch(peer, header, frame, offset + Long.BYTES, size - Long.BYTES);
        if (!taken) rendezvous.decline(peer, senderId);
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    private SizeRoutes routesOf(Channel peer) {
        if (from == peer && fromRoutes != null) return fromRoutes;
        from = peer;
        workerRow.setHandlerPeer(peer.number());
        last = CompletedRequest.REQUEST;
        fromRoutes = routes.of(peer);
        return fromRoutes;
    }

    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
    private void dispatch(Channel peer, int header, MemorySegment frame, long offset, int size) {
        int handlerId = Frames.number(header);
        if (data != frame) data = frame;
        if (id != handlerId) workerRow.setHandlerId(handlerId);
        id = handlerId;
        headerOffset = offset;
        headerLength = size;
        taken = false;
        Handler handler = handlerId < handlers.length ? handlers[handlerId] : null;
        if (handler == null) {
            String problem = "dropped an active message from " + peer.label() + ": no handler has the id " + handlerId;
            WorkerErrors.note("no-handler", peer.number(), problem);
            Log.warnOnce("no handler", problem + ". Call onMessage before the peer sends.");
            return;
        }
        RunningHandlers running = RunningHandlers.ofThread(lastRunning);
        if (lastRunning != running) lastRunning = running;
        running.enter(protectCopies);
        inHandler = true;
        workerRow.setRunning(WorkerSchema.UserCode.HANDLER);
        int holds = lock.unlockForUser();
        try {
            handler.handle(this);
            RingReader ring = peer.ringIn();
            if (ring != null && ring.isInBatch() && hasPayload() && frame == Raw.ALL)
                handleAlike(peer, header, handler);
        } catch (Throwable e) {
            operations.reportUserFailure("the handler of active message " + handlerId, peer.number(), e);
        } finally {
            lock.relock(holds);
            workerRow.setRunning(WorkerSchema.UserCode.NONE);
            inHandler = false;
            running.leave();
        }
    }

    /** The fast path: the messages that follow in the ring and are like the one in hand need none of its preparation. */
    @SuppressWarnings("ReferenceEquality")
    private void handleAlike(Channel peer, int header, Handler handler) {
        Route route = routesOf(peer).eager;
        for (RingReader ring = peer.ringIn(); ring != null && handlers[id] == handler; ring = peer.ringIn()) {
            long address = ring.takeAlike(header, headerLength, headerLength + (int) length);
            if (address == 0) return;
            // This counts the frame before it, and the channel counts the last.
            peer.countTaken();
            route.countReceived(id, length);
            headerOffset = address;
            taken = false;
            handler.handle(this);
        }
    }

    private Channel current() {
        if (!inHandler || from == null)
            throw new IllegalStateException("An active message is valid only inside its handler.");
        return from;
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public Endpoint replyEndpoint() {
        lock.enter();
        try {
            return endpoints.apply(current());
        } finally {
            lock.exit();
        }
    }

    @Override
    public MemorySegment header() {
        current();
        return headerCopy.show(data, headerOffset, headerLength);
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public boolean hasPayload() {
        return senderId == 0;
    }

    @Override
    public MemorySegment payload() {
        current();
        if (!hasPayload()) {
            throw new IllegalStateException(
                    "This payload of " + length + " bytes is still with its sender. Call receiveInto.");
        }
        return payloadCopy.show(data, headerOffset + headerLength, (int) length);
    }

    @Override
    public Request receiveInto(MemorySegment buffer) {
        Channel peer = current();
        lock.requireWritable(buffer);
        if (buffer.byteSize() < length) {
            throw new IllegalArgumentException(
                    "The payload has " + length + " bytes, but the buffer holds only " + buffer.byteSize() + ".");
        }
        if (taken) throw new IllegalStateException("This payload has been received already.");
        if (hasPayload()) Raw.copy(data, headerOffset + headerLength, buffer, 0, length);
        taken = true;
        if (hasPayload() && operations.allowsFastPaths() && last.describes(id, length)) return last;
        return receiveLocked(buffer, peer);
    }

    private Request receiveLocked(MemorySegment buffer, Channel peer) {
        lock.enter();
        try {
            return hasPayload() ? received(peer) : fetchInto(buffer, peer);
        } finally {
            lock.exit();
        }
    }

    private Request received(Channel peer) {
        if (!last.describes(id, length)) {
            CompletedRequest known = operations.statuses.recurring(peer.number(), id, length);
            if (known == null) return operations.finished(Service.ACTIVE_MESSAGE, peer.number(), id, length);
            last = known;
        }
        return operations.guard(last, Service.ACTIVE_MESSAGE);
    }

    private Request fetchInto(MemorySegment buffer, Channel peer) {
        Operation receive = operations.begin(Service.ACTIVE_MESSAGE, peer).buffer(buffer, 0, length);
        receive.tag = id;
        rendezvous.accept(receive, peer, senderId, length);
        return receive;
    }
}
