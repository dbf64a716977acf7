package dev.floe.engine.protocol;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.event.Events;
import dev.floe.engine.event.LifecycleEvents;
import dev.floe.engine.event.MessageEvents;
import dev.floe.engine.fault.Injection;
import dev.floe.engine.protocol.rows.EndpointRow;
import dev.floe.engine.protocol.rows.Route;
import dev.floe.engine.protocol.rows.WorkerErrors;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.protocol.wire.NoLink;
import dev.floe.engine.protocol.wire.ProtocolViolation;
import dev.floe.engine.ring.RingLink;
import dev.floe.engine.ring.RingReader;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.Service;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.transport.Transports;
import dev.floe.engine.transport.WorkerAddress;
import dev.floe.engine.variable.Source;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Everything that a worker knows of one peer. The link to it is made on first use. */
public final class Channel implements Peer, RingReader.FastPathPeer {
    private static final int QUIET_TICKS_BEFORE_FAILURE = 2;

    public final Outbox outbox;
    public final SendBacklog backlog;
    final EagerLimit eagerSetting;
    final PendingRequests requests = new PendingRequests();
    /** Whether nobody wants what the peer has left behind. */
    boolean isGivenUp;

    /** The bytes of the peer's stream that were unread when the channel ended. */
    public long unreadBytes;

    private final Channels channels;
    private final Operations operations;
    private final FrameHandler[] handlers;
    private final int number;
    private final long id;
    private final long localId;
    private final String label;
    private final long row;
    private final List<Route> routes = new ArrayList<>();
    private final @Nullable Object[] attachments = new Object[PerPeer.MAX_COUNT];
    private @Nullable WorkerAddress address;
    private Link link = NoLink.LINK;
    private @Nullable RingReader ring;
    private @Nullable RingLink clearRing;
    private String transport = "";
    private Set<Link.Capability> capabilities = Set.of();
    private @Nullable Rdma rdma;
    private boolean connected;
    private long storedBytes;
    private int maxPayload = -1;
    private long emitted;
    private boolean holding;
    private boolean full;
    private boolean heard;
    private boolean rowsFreed;
    private boolean saidGoodbye;
    private boolean broken;
    private @Nullable String lostReason;
    private int quietTicks;
    private RequestException.@Nullable Kind endKind;
    private String endReason = "";

    Channel(
            Channels channels,
            Operations operations,
            Progress progress,
            int number,
            long id,
            long localId,
            String label) {
        this.channels = channels;
        this.operations = operations;
        this.number = number;
        this.id = id;
        this.localId = localId;
        this.label = label;
        handlers = channels.handlers;
        eagerSetting = operations.eagerLimit;
        backlog = new SendBacklog(operations.variables.get(ProtocolVariables.SEND_WATERMARK));
        outbox = new Outbox(operations, progress, this);
        row = EndpointRow.add(operations.workerId, number, label, isRank() ? 0 : connection());
    }

    /** The peer's rank in the job, or a number past the ranks. */
    public int number() {
        return number;
    }

    /** False for a peer that came by socket address. */
    public boolean isRank() {
        return id >= 0;
    }

    /** Such as {@code rank 3}. */
    public String label() {
        return label;
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public long localId() {
        return localId;
    }

    @Override
    public boolean isSelf() {
        return id == localId && id >= 0;
    }

    /** See {@link dev.floe.engine.event.Flow}. A connection's own id is no business of a recording's readers. */
    int connection() {
        if (id < 0) return Long.hashCode(id) >>> 2 | 1 << 30;
        return isSelf() ? -1 - operations.workerId : 0;
    }

    /** Shows tools that this side has made the connection. */
    public void markDialled() {
        EndpointSchema.DIALLED.set(row, 1);
    }

    boolean isDialled() {
        return !isRank() && EndpointSchema.DIALLED.get(row) != 0;
    }

    public void setAddress(WorkerAddress peerAddress) {
        address = peerAddress;
    }

    /** Null while a connection by socket address is still being made. */
    public @Nullable WorkerAddress address() {
        return address;
    }

    /** The name of the transport that carries frames to the peer; empty before {@link #open()}. */
    public String transport() {
        return transport;
    }

    /** The longest payload of a frame; -1 while there is no link, which turns every fast path away. */
    public int maxPayload() {
        return maxPayload;
    }

    /** The largest eager message to this peer, or -1 while there is no link. */
    public int eagerLimit() {
        return Math.min(maxPayload, eagerSetting.bytes());
    }

    /** False before {@link #open()}. */
    public boolean has(Link.Capability capability) {
        return capabilities.contains(capability);
    }

    /** That of the transport which carries the frames. */
    public @Nullable Rdma rdma() {
        return rdma;
    }

    public int maxBulkPayload() {
        return link.maxBulkPayload();
    }

    /** Adds a line to this peer's protocol table. {@code variable} is the setting that would change the choice. */
    public Route route(Service service, String protocol, String variable) {
        Route route = new Route(operations.workerId, number, connection(), service, protocol, variable);
        if (rowsFreed) route.free();
        else routes.add(route);
        return route;
    }

    /** What the peer's unexpected messages cost. While there are any, the channel is kept past its end. */
    public long storedBytes() {
        return storedBytes;
    }

    public void addStoredBytes(long change) {
        storedBytes += change;
        if (endKind != null) channels.noteStored(this, change);
    }

    @Nullable
    Object[] attachments() {
        return attachments;
    }

    /** Connects unless that was tried before, and tells whether the channel has not ended. */
    public boolean open() {
        if (!connected && endKind == null && address != null) connect(address);
        return endKind == null;
    }

    private void connect(WorkerAddress to) {
        connected = true;
        Transports.Choice choice = channels.transports().connect(this, to);
        transport = choice.transport();
        EndpointRow.setTransport(row, transport, String.join("\n", choice.rejected()));
        if (Events.on)
            LifecycleEvents.connect(operations.workerId, number, transport, String.join("; ", choice.rejected()));
        if (choice.link() == null) {
            lost("no transport reaches it (" + String.join("; ", choice.rejected()) + ")");
        } else {
            link = choice.link();
            capabilities = link.capabilities();
            rdma = choice.rdma();
            maxPayload = Math.min(link.maxPayload(), Link.PAYLOAD_LIMIT);
            setBacklog(!outbox.isEmpty());
        }
    }

    /** Opens the channel for a request, and fails the request if the channel has ended. */
    public boolean requireOpen(Operation request) {
        if (open()) return true;
        request.fail(Objects.requireNonNull(endKind), endReason);
        return false;
    }

    /** Why the channel ended, or null while it has not. */
    public RequestException.@Nullable Kind endKind() {
        return endKind;
    }

    public String endReason() {
        return endReason;
    }

    /** Hands one frame to the link. After {@code HELD} the caller must see to a flush, through the outbox. */
    public Link.Outcome emit(int header, long word, MemorySegment data, long offset, int length, boolean more) {
        Link.Outcome outcome = emitUncounted(header, word, data, offset, length, more);
        if (outcome != Link.Outcome.FULL && (header & Link.BULK) == 0) EndpointSchema.FRAMES_SENT.add(row, 1);
        return outcome;
    }

    private Link.Outcome emitUncounted(
            int header, long word, MemorySegment data, long offset, int length, boolean more) {
        if (Injection.ENABLED) Injection.delay();
        Link.Outcome outcome = link.send(header, word, data, offset, length, more);
        if (outcome == Link.Outcome.FULL) {
            if (!full) countLinkFull();
            full = true;
            return outcome;
        }
        full = false;
        holding = outcome == Link.Outcome.HELD;
        emitted++;
        return outcome;
    }

    /** For a {@link FrameSender}: emits a frame of the request's next bytes, and tells whether there was room. */
    public boolean emitNext(int header, long word, Operation request, int count) {
        MemorySegment data = request.segment;
        long offset = request.offset + request.position;
        if (request.payload != null) {
            if (!request.isReadable(count)) return false;
            data = channels.frameBuffer.pack(request, count);
            offset = 0;
        }
        if (emit(header, word, data, offset, count, true) == Link.Outcome.FULL) return false;
        request.position += count;
        request.started = true;
        return true;
    }

    /** For a {@link FrameSender}: emits a frame whose payload is two words, and tells whether there was room. */
    public boolean emitWords(int header, long word, long first, long second) {
        return emit(header, word, channels.frameBuffer.words(first, second), 0, 2 * Long.BYTES, true)
                != Link.Outcome.FULL;
    }

    /** Like {@link #emitWords}, for a frame that was counted when it was queued. */
    boolean emitControl(int header, long word, long first, long second) {
        return emitUncounted(header, word, channels.frameBuffer.words(first, second), 0, 2 * Long.BYTES, true)
                != Link.Outcome.FULL;
    }

    /** Room to assemble one frame's payload, valid until the next call of a protocol. */
    public MemorySegment frameRoom() {
        return channels.frameBuffer.room();
    }

    long emitted() {
        return emitted;
    }

    boolean flush() {
        if (holding) holding = !link.flush();
        return !holding;
    }

    /** Whether everything for this peer has left for good, or never will. */
    public boolean isDrained() {
        return endKind != null || (!outbox.hasData() && flush() && link.isDrained());
    }

    public boolean hasSaidAll() {
        return endKind != null || lostReason != null || (outbox.isEmpty() && flush());
    }

    public void countHeldBack() {
        EndpointSchema.HELD_BACK.add(row, 1);
        if (Events.on) MessageEvents.backPressure(operations.workerId, number, "held-back");
    }

    public void countSingleCopy(boolean sent) {
        (sent ? EndpointSchema.SINGLE_COPIES_SENT : EndpointSchema.SINGLE_COPIES_RECEIVED).add(row, 1);
    }

    private void countLinkFull() {
        EndpointSchema.LINK_FULL.add(row, 1);
        if (Events.on) MessageEvents.backPressure(operations.workerId, number, "link-full");
    }

    @Override
    public boolean receive(int header, long word, MemorySegment data, long offset, int length) {
        if (endKind != null) return true;
        heard = true;
        try {
            // The two common kinds have call sites of their own, which the JIT can inline.
            boolean more = switch (Frames.kind(header)) {
                case Frames.TAG_EAGER -> handlers[Frames.TAG_EAGER].handle(this, header, word, data, offset, length);
                case Frames.MESSAGE_EAGER ->
                    handlers[Frames.MESSAGE_EAGER].handle(this, header, word, data, offset, length);
                default -> handlers[Frames.kind(header)].handle(this, header, word, data, offset, length);
            };
            if ((header & Link.BULK) == 0) EndpointSchema.FRAMES_RECEIVED.add(row, 1);
            return more;
        } catch (ProtocolViolation e) {
            end(RequestException.Kind.PEER_FAILED, label + " broke the protocol: it sent " + e.getMessage());
            return true;
        } catch (RuntimeException | Error e) {
            // The frame is gone, as when the heap has no room for its message.
            breakOn(e);
            throw e;
        }
    }

    @Override
    public void attach(RingReader inbound) {
        if (endKind == null && operations.allowsFastPaths()) ring = inbound;
    }

    @Override
    public void cannotAttach(String reason) {
        lostReason = reason;
    }

    @Override
    public long answersSent() {
        return EndpointSchema.FRAMES_SENT.get(row) - outbox.creditFrames;
    }

    @Override
    public void expectAnswer() {
        if (clearRing != null) clearRing.claimNext();
    }

    /** The ring from the peer, while there is one and a single thread drives the worker. */
    public @Nullable RingReader ringIn() {
        return ring;
    }

    /** The ring to the peer, while there is one, a single thread drives the worker, and nothing waits to be sent. */
    public @Nullable RingLink ringOut() {
        return clearRing;
    }

    void setBacklog(boolean backlog) {
        boolean usable = !backlog && endKind == null && operations.allowsFastPaths() && !Injection.ENABLED;
        clearRing = usable && link instanceof RingLink out ? out : null;
    }

    /** Counts a frame that was written to {@link #ringOut()}, or queued as a control frame. */
    public void countWritten() {
        EndpointSchema.FRAMES_SENT.add(row, 1);
    }

    /** Counts a frame that was taken from {@link #ringIn()}. */
    public void countTaken() {
        EndpointSchema.FRAMES_RECEIVED.add(row, 1);
    }

    @Override
    public int receiveFrom(int header, long word, Source source, int length) {
        int count = header == Frames.DATA ? channels.dataReader.read(this, word, source, length) : -1;
        heard |= count > 0;
        return count;
    }

    @Override
    public void lost(String reason) {
        if (lostReason == null) lostReason = reason;
    }

    /**
     * Ends a lost channel once nothing more arrives from it: what a peer sent before it went is still delivered, also
     * when it came by another transport than the one that noticed.
     */
    void tick() {
        if (endKind != null) {
            closeLink();
        } else if (outbox.hasOverflowed()) {
            end(
                    RequestException.Kind.PEER_FAILED,
                    label + " keeps asking, and has left " + Outbox.MAX_CONTROL_FRAMES
                            + " answers unread. It must wait for some of its requests before it starts more");
        } else if (lostReason != null) {
            quietTicks = heard || (ring != null && ring.hasFrame()) ? 0 : quietTicks + 1;
            if (quietTicks >= QUIET_TICKS_BEFORE_FAILURE) {
                String where = address == null ? "" : " (" + address + ")";
                end(RequestException.Kind.PEER_FAILED, label + where + " is gone: " + lostReason);
            }
        }
        heard = false;
        if (isDialled()) EndpointRow.noteTimeOfSends(row);
    }

    /** Fails every request that needs the peer. The link is closed at the next tick, when no transport is using it. */
    public void end(RequestException.Kind kind, String reason) {
        if (endKind != null) return;
        // Frames that left with a later flush were delivered, whatever happens now.
        // So were those whose completions came together with the peer's goodbye.
        if (!broken && (!holding || has(Link.Capability.POSTS_AT_ONCE))) outbox.completeFlushed();
        endKind = kind;
        endReason = reason;
        maxPayload = -1;
        ring = null;
        clearRing = null;
        holding = false;
        outbox.dropControl();
        EndpointRow.setState(row, EndpointSchema.State.after(kind), reason);
        if (kind == RequestException.Kind.PEER_FAILED) WorkerErrors.note("peer-lost", number, reason);
        if (Events.on) LifecycleEvents.disconnect(operations.workerId, number, ChoiceColumn.label(kind), reason);
        channels.ended(this, kind, reason);
    }

    /** Ends the channel because the engine or its transport threw, after which its frames cannot be trusted. */
    void breakOn(Throwable cause) {
        if (endKind != null) return;
        broken = true;
        String reason = "the engine or its transport " + transport + " failed with data of " + label + ": " + cause;
        end(RequestException.Kind.PEER_FAILED, reason);
        WorkerErrors.note("engine", number, reason + WorkerErrors.origin(cause));
    }

    public void sayGoodbye() {
        saidGoodbye = true;
        outbox.control(Frames.BYE, 0, 0, 0);
    }

    /** Says a goodbye that was put off, as far as one attempt gets. */
    void hangUp() {
        if (endKind == RequestException.Kind.CLOSED && !saidGoodbye)
            link.send(Frames.BYE, 0, MemorySegment.NULL, 0, 0, false);
    }

    public void closeLink() {
        link = NoLink.LINK;
        capabilities = Set.of();
        for (Transport each : channels.transports().open().values()) each.forget(this);
    }

    void freeRows() {
        rowsFreed = true;
        EndpointRow.free(row);
        for (Route route : routes) route.free();
    }
}
