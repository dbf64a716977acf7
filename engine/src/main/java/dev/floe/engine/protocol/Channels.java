package dev.floe.engine.protocol;

import dev.floe.engine.text.Text;
import dev.floe.engine.transport.WorkerAddress;
import dev.floe.engine.variable.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A worker's peers: the ranks of its job, itself among them, and those that came by socket address. */
public final class Channels {
    // Rows of ended connections stay for tools to see, but a server must not collect them for ever.
    private static final int ENDED_KEPT = 64;
    // About what the objects and rows of a connection take.
    private static final int CONNECTION_BYTES = 4096;

    private final Core core;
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

    Channels(Core core, int rank, int size) {
        this.core = core;
        this.rank = rank;
        ranks = new Channel[size];
        nextNumber = size;
    }

    /** Takes every rank's encoded address. They are decoded on first use. */
    public void setAddresses(byte[][] encoded) {
        addresses = encoded.clone();
    }

    int ownRank() {
        return rank;
    }

    public Channel rank(int peer) {
        Channel channel = ranks[peer];
        return channel != null ? channel : addRank(peer);
    }

    private Channel addRank(int peer) {
        WorkerAddress address = WorkerAddress.decode(addresses[peer]);
        Channel channel = new Channel(core, peer, peer, rank, "rank " + peer);
        channel.setAddress(address);
        ranks[peer] = channel;
        live.add(channel);
        return channel;
    }

    /** Adds a peer that came by socket address. Both sides know each other by the same negative id. */
    public Channel addConnection(long id, String socketAddress) {
        int number = nextNumber;
        nextNumber = number == Integer.MAX_VALUE ? ranks.length : number + 1;
        Channel channel = new Channel(core, number, id, id, "endpoint " + number + " at " + socketAddress);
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
        if (departedBytes <= budget.get()) return null;
        return "the server has not received the messages of " + Text.count(departed.size(), "departed client")
                + ", which take more than " + budget.name() + ". It must receive them, or close their endpoints";
    }

    String label(int number) {
        return (number < ranks.length ? "rank " : "endpoint ") + number;
    }

    void tick() {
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
            core.forgotten(oldest);
            oldest.freeRows();
        }
    }

    void freeRows() {
        for (Channel channel : ranks) {
            if (channel != null) channel.freeRows();
        }
        for (Channel channel : connectionsById.values()) channel.freeRows();
    }
}
