package dev.floe.engine.transport.shm;

import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.ring.RingReader;
import dev.floe.engine.spi.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The rings that peers write to this worker. Those in use are polled every time, and the others one per poll in turn,
 * so that idle peers cost busy ones next to nothing.
 */
final class Inbox {
    private static final int ALWAYS_POLLED = 4;

    private final List<Ring> all = new ArrayList<>();
    private RingReader[] busy = {};
    private RingReader[] idle = {};
    private int turn;

    void add(RingEnd end, RingLayout layout) {
        all.add(new Ring(end, new RingReader(end.address, layout, end.peer, end::wakePeer).announce()));
        sort();
    }

    int poll() {
        int work = 0;
        for (RingReader reader : busy) work += reader.poll();
        if (idle.length > 0) {
            if (++turn >= idle.length) turn = 0;
            if (idle[turn].hasFrame()) {
                sort();
                work++;
            }
        }
        return work;
    }

    boolean arm() {
        boolean empty = true;
        for (int i = 0; i < all.size(); i++) empty &= all.get(i).reader.arm();
        if (!empty) sort();
        return empty;
    }

    /** Lets the rings that carried nothing since the last tick go idle. */
    void tick() {
        for (int i = 0; i < all.size(); i++) {
            Ring ring = all.get(i);
            ring.recentlyUsed = ring.reader.position() != ring.positionAtTick;
            ring.positionAtTick = ring.reader.position();
        }
        sort();
    }

    private void sort() {
        boolean changed = busy.length + idle.length != all.size();
        int busyCount = 0;
        for (int i = 0; i < all.size(); i++) {
            Ring ring = all.get(i);
            ring.recentlyUsed |= ring.reader.hasFrame();
            boolean isBusy = ring.recentlyUsed || all.size() <= ALWAYS_POLLED;
            changed |= isBusy != ring.busy;
            ring.busy = isBusy;
            if (isBusy) busyCount++;
        }
        if (changed) rebuild(busyCount);
    }

    private void rebuild(int busyCount) {
        busy = new RingReader[busyCount];
        idle = new RingReader[all.size() - busyCount];
        int nextBusy = 0;
        int nextIdle = 0;
        for (Ring ring : all) {
            if (ring.busy) busy[nextBusy++] = ring.reader;
            else idle[nextIdle++] = ring.reader;
        }
    }

    void remove(Predicate<Peer> which) {
        for (int i = all.size() - 1; i >= 0; i--) {
            if (which.test(all.get(i).end.peer)) all.remove(i).end.close();
        }
        sort();
    }

    private static final class Ring {
        final RingEnd end;
        final RingReader reader;
        long positionAtTick;
        boolean recentlyUsed = true;
        boolean busy;

        Ring(RingEnd end, RingReader reader) {
            this.end = end;
            this.reader = reader;
        }
    }
}
