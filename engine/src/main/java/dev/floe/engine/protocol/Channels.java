package dev.floe.engine.protocol;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.protocol.wire.ProtocolViolation;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.text.Text;
import dev.floe.engine.transport.Transports;
import dev.floe.engine.transport.WorkerAddress;
import dev.floe.engine.variable.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A worker's peers: the ranks of its job, itself among them, and those that came by socket address. */
public final class Channels {
    // Rows of ended connections stay for tools to see, but a server must not collect them for ever.
    private static final int ENDED_KEPT = 64;
    // About what the objects and rows of a connection take.
    private static final int CONNECTION_BYTES = 4096;

    private final Operations operations;
    private final Progress progress;
    final FrameHandler[] handlers = new FrameHandler[256];
    final FrameBuffer frameBuffer = new FrameBuffer();
    DataReader dataReader = (_, _, _, _) -> -1;

    private final List<Consumer<Channel>> endListeners = new ArrayList<>();
    private final List<Consumer<Channel>> forgetListeners = new ArrayList<>();
    private @Nullable Transports transports;
    private int attachments;
    private final int rank;
    private final @Nullable Channel[] ranks;
    private final Map<Long, Channel> connectionsById = new HashMap<>();
    private final Map<Integer, Channel> connectionsByNumber = new HashMap<>();
    private final List<Channel> live = new ArrayList<>();
    private final ArrayDeque<Channel> ended = new ArrayDeque<>();
    // Ended connections whose messages have not been received, and what they cost.
    private final Set<Channel> departed = new HashSet<>();
    private long departedBytes;
    private byte[][] addresses = {};
    private int nextNumber;

    public Channels(Operations operations, Progress progress, int rank, int size) {
        this.operations = operations;
        this.progress = progress;
        this.rank = rank;
        ranks = new Channel[size];
        nextNumber = size;
        progress.addChore(this::tick);
        Arrays.fill(handlers, (FrameHandler) (_, header, _, _, _, _) -> {
            throw new ProtocolViolation("a frame of the unknown kind " + Frames.kind(header));
        });
        handle(Frames.BYE, (from, _, _, _, _, _) -> {
            from.end(RequestException.Kind.PEER_CLOSED, from.label() + " has closed");
            return true;
        });
    }

    /** Reads a piece of a {@link Frames#DATA} frame into its request, as {@link Peer#receiveFrom} describes. */
    public interface DataReader {
        int read(Channel from, long requestId, Peer.Source source, int length);
    }

    public void readDataWith(DataReader reader) {
        dataReader = reader;
    }

    public void setTransports(Transports opened) {
        transports = opened;
    }

    public Transports transports() {
        return Objects.requireNonNull(transports);
    }

    public void handle(int kind, FrameHandler handler) {
        handlers[kind] = handler;
    }

    /** Tells a service of each channel that ends, before the channel's pending requests are failed. */
    public void onEnd(Consumer<Channel> listener) {
        endListeners.add(listener);
    }

    /** Tells a service of each connection that ended so long ago that nothing of it is kept any longer. */
    public void onForgotten(Consumer<Channel> listener) {
        forgetListeners.add(listener);
    }

    void ended(Channel channel, RequestException.Kind kind, String reason) {
        for (Consumer<Channel> listener : endListeners) listener.accept(channel);
        for (Operation request : operations.pending(channel)) request.fail(kind, reason);
    }

    int nextAttachment() {
        return attachments++;
    }

    /** Runs an action on each live channel, about twenty times a second. */
    void everyTick(Consumer<Channel> action) {
        progress.addChore(() -> {
            for (int i = 0; i < live.size(); i++) action.accept(live.get(i));
        });
    }

    /** Takes every rank's encoded address. They are decoded on first use. */
    public void setAddresses(byte[][] encoded) {
        addresses = encoded.clone();
    }

    public Channel rank(int peer) {
        Channel channel = ranks[peer];
        return channel != null ? channel : addRank(peer);
    }

    private Channel addRank(int peer) {
        WorkerAddress address = WorkerAddress.decode(addresses[peer]);
        Channel channel = new Channel(this, operations, progress, peer, peer, rank, "rank " + peer);
        channel.setAddress(address);
        ranks[peer] = channel;
        live.add(channel);
        return channel;
    }

    /** Adds a peer that came by socket address. Both sides know each other by the same negative id. */
    public Channel addConnection(long id, String socketAddress) {
        int number = nextNumber;
        nextNumber = number == Integer.MAX_VALUE ? ranks.length : number + 1;
        Channel channel =
                new Channel(this, operations, progress, number, id, id, "endpoint " + number + " at " + socketAddress);
        connectionsById.put(id, channel);
        connectionsByNumber.put(number, channel);
        live.add(channel);
        return channel;
    }

    public @Nullable Channel byId(long id) {
        if (id < 0) return connectionsById.get(id);
        return id < addresses.length ? rank((int) id) : null;
    }

    public @Nullable Channel byNumber(int number) {
        return number >= 0 && number < ranks.length ? rank(number) : connectionsByNumber.get(number);
    }

    /** The channels that have been used, and whose links are not closed yet. */
    public List<Channel> live() {
        return live;
    }

    /** Why no further caller may be accepted now, or null. Refusing bounds what is kept, and loses no message. */
    public @Nullable String obstacleToCallers() {
        Variable<Long> budget = ProtocolVariables.DEPARTED_BUDGET;
        if (departedBytes <= operations.variables.get(budget)) return null;
        return "the server has not received the messages of " + Text.count(departed.size(), "departed client")
                + ", which take more than " + budget.name() + ". It must receive them, or close their endpoints";
    }

    public String label(int number) {
        return (number < ranks.length ? "rank " : "endpoint ") + number;
    }

    private void tick() {
        for (int i = live.size() - 1; i >= 0; i--) {
            Channel channel = live.get(i);
            boolean hadEnded = channel.endKind() != null;
            channel.tick();
            if (hadEnded) retire(live.remove(i));
        }
    }

    private void retire(Channel channel) {
        if (channel.isRank()) return;
        if (channel.storedBytes() == 0 || channel.isGivenUp) {
            forgetLater(channel);
        } else {
            departed.add(channel);
            departedBytes += costOf(channel);
        }
    }

    private static long costOf(Channel departed) {
        return CONNECTION_BYTES + departed.unreadBytes + departed.storedBytes();
    }

    void noteStored(Channel channel, long change) {
        if (!departed.contains(channel)) return;
        departedBytes += change;
        if (channel.storedBytes() == 0) giveUp(channel);
    }

    /** Lets a connection be forgotten in time, with any message of it that is still there then. */
    public void giveUp(Channel channel) {
        channel.isGivenUp = true;
        if (!departed.remove(channel)) return;
        departedBytes -= costOf(channel);
        forgetLater(channel);
    }

    private void forgetLater(Channel channel) {
        ended.addLast(channel);
        if (ended.size() > ENDED_KEPT) {
            Channel oldest = ended.removeFirst();
            connectionsById.remove(oldest.id());
            connectionsByNumber.remove(oldest.number());
            for (Consumer<Channel> listener : forgetListeners) listener.accept(oldest);
            oldest.freeRows();
        }
    }

    /** Closes the transports, after any goodbye that was put off. */
    public void hangUp() {
        for (Channel channel : live) channel.hangUp();
        if (transports != null) transports.close();
    }

    public void freeRows() {
        for (Channel channel : ranks) {
            if (channel != null) channel.freeRows();
        }
        for (Channel channel : connectionsById.values()) channel.freeRows();
    }
}
