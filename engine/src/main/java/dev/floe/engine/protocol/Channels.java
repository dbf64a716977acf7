package dev.floe.engine.protocol;

import dev.floe.engine.transport.WorkerAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A worker's peers: the ranks of its job, itself among them, and those that came by socket address. */
public final class Channels {
    // Rows of ended connections stay for tools to see, but a server must not collect them for ever.
    private static final int ENDED_KEPT = 64;

    private final Core core;
    private final int rank;
    private final @Nullable Channel[] ranks;
    private final Map<Long, Channel> connectionsById = new HashMap<>();
    private final Map<Integer, Channel> connectionsByNumber = new HashMap<>();
    private final List<Channel> live = new ArrayList<>();
    private final ArrayDeque<Channel> ended = new ArrayDeque<>();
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

    public boolean hasConnections() {
        return nextNumber != ranks.length;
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
        if (channel.id() >= 0) return;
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
