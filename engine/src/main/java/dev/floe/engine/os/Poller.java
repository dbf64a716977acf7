package dev.floe.engine.os;

import dev.floe.engine.api.FloeException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sleeps until a descriptor is ready or another thread says so. One thread at a time uses it, except for waking. */
public final class Poller implements AutoCloseable {
    private static final CFunction CREATE = CFunction.libc("epoll_create1");
    private static final CFunction CONTROL = CFunction.libc("epoll_ctl");
    private static final CFunction WAIT = CFunction.libc("epoll_wait");
    private static final CFunction EVENT_FD = CFunction.libc("eventfd");
    private static final int ADD = 1;
    private static final int DELETE = 2;
    private static final int MODIFY = 3;
    private static final int READABLE = 1;
    private static final int WRITABLE = 4;
    private static final int MAX_EVENTS = 64;
    // struct epoll_event is packed on x86-64 only.
    private static final long EVENT_BYTES = Platform.X86 ? 12 : 16;
    private static final long EVENT_DATA = EVENT_BYTES - Long.BYTES;

    private final MemorySegment events = Arena.ofAuto().allocate(MAX_EVENTS * EVENT_BYTES, 8);
    private final MemorySegment change = Arena.ofAuto().allocate(EVENT_BYTES, 8);
    private final MemorySegment one = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG, 1);
    private final int epoll;
    private final int bell;
    private @Nullable Runnable[] actions = new Runnable[64];
    private int readyCount;
    private boolean closed;

    public Poller() throws OsException {
        epoll = (int) OsException.check(CREATE.callInt(Libc.O_CLOEXEC), "epoll_create");
        bell = EVENT_FD.callInt(0, Libc.O_CLOEXEC | Libc.O_NONBLOCK);
        try {
            OsException.check(bell, "eventfd");
            watch(bell, false, () -> Libc.READ.callLong(change, bell, change.address(), Long.BYTES, 0, 0, 0));
        } catch (OsException | FloeException e) {
            if (bell >= 0) Libc.close(bell);
            Libc.close(epoll);
            throw e;
        }
    }

    public void watch(int descriptor, boolean writable, Runnable ready) {
        if (descriptor >= actions.length) actions = Arrays.copyOf(actions, descriptor * 2);
        change.set(ValueLayout.JAVA_INT, 0, READABLE | (writable ? WRITABLE : 0));
        change.set(ValueLayout.JAVA_LONG_UNALIGNED, EVENT_DATA, descriptor);
        int result = control(actions[descriptor] == null ? ADD : MODIFY, descriptor);
        if (result < 0) throw new FloeException("cannot watch a descriptor: " + Errno.describe(-result));
        actions[descriptor] = ready;
    }

    public void unwatch(int descriptor) {
        if (descriptor < actions.length && actions[descriptor] != null) {
            control(DELETE, descriptor);
            actions[descriptor] = null;
        }
    }

    private int control(int operation, int descriptor) {
        return CONTROL.callInt(change, epoll, operation, descriptor, change.address(), 0, 0);
    }

    /** Waits for at most this long. It runs nothing, so other threads may watch and unwatch meanwhile. */
    public void await(int millis) {
        readyCount = Math.max(0, WAIT.callInt(events, epoll, events.address(), MAX_EVENTS, millis, 0, 0));
    }

    /** Runs the actions of the descriptors that {@link #await} found ready. */
    public void dispatch() {
        while (readyCount > 0) {
            long descriptor = events.get(ValueLayout.JAVA_LONG_UNALIGNED, --readyCount * EVENT_BYTES + EVENT_DATA);
            Runnable action = actions[(int) descriptor];
            if (action != null) action.run();
        }
    }

    public synchronized void wake() {
        if (!closed) Libc.WRITE.callLong(one, bell, one.address(), Long.BYTES, 0, 0, 0);
    }

    @Override
    public synchronized void close() {
        if (closed) return;
        closed = true;
        Libc.close(bell);
        Libc.close(epoll);
    }
}
