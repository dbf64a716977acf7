package dev.floe.engine.transport.tcp;

import dev.floe.engine.fault.Injection;
import dev.floe.engine.memory.NativeMemory;
import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.Raw;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.spi.Link;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of a connection. A frame is its header, its payload's length and its word, in 16 little-endian
 * bytes, and then the payload. Small frames gather in a buffer; large ones go straight from the user's memory.
 */
final class FrameWriter implements Link {
    static final int HEAD_BYTES = 16;
    // Below this, a copy costs less than a second entry in the system call's vector.
    private static final int DIRECT_BYTES = 4096;
    private static final int FIRST_BUFFER_BYTES = 16 << 10;
    private static final int WORK_BYTES = 128;
    private static final CFunction IOCTL = CFunction.libc("ioctl");
    private static final int SIOCOUTQ = 0x5411;

    private final int bulkPayload;
    private final Runnable onTraffic;
    private int socket = -1;
    // The structures of a vectored send, and then the buffer.
    private @Nullable NativeMemory memory;
    private long buffer;
    private int capacity;
    private int start;
    private int end;
    private boolean blocked;
    private int writes;

    FrameWriter(int bulkPayload, Runnable onTraffic) {
        this.bulkPayload = bulkPayload;
        this.onTraffic = onTraffic;
    }

    void attach(int connected) {
        socket = connected;
    }

    /** Whether the last write found the socket full. */
    boolean isBlocked() {
        return blocked && socket >= 0;
    }

    /** A count of its system calls, which may wrap. */
    int writes() {
        return writes;
    }

    void unblock() {
        blocked = false;
    }

    @Override
    public int maxPayload() {
        return PAYLOAD_LIMIT;
    }

    @Override
    public int maxBulkPayload() {
        return bulkPayload;
    }

    @Override
    public Outcome send(int header, long word, MemorySegment data, long offset, int length, boolean more) {
        if (socket < 0) return Outcome.FULL;
        boolean direct = length >= DIRECT_BYTES && data.isNative();
        if ((blocked || direct || HEAD_BYTES + length > capacity - end) && !flush()) return Outcome.FULL;
        reserve((direct ? 2 : 1) * HEAD_BYTES + length, direct);
        if (direct) return sendDirectly(header, word, data, offset, length);
        long head = buffer + end;
        putHead(head, header, word, length);
        Raw.copy(data, offset, Raw.ALL, head + HEAD_BYTES, length);
        end += HEAD_BYTES + length;
        return more || !flush() ? Outcome.HELD : Outcome.SENT;
    }

    private static void putHead(long at, int header, long word, int length) {
        Raw.putInt(at, header);
        Raw.putInt(at + 4, length);
        Raw.putLong(at + 8, word);
    }

    // Growing comes before the write, since a frame that is half sent cannot be refused. Pages that no short write
    // ever touches cost nothing.
    private void reserve(int bytes, boolean direct) {
        if (bytes <= capacity - end) return;
        int size = Math.max(
                bytes, direct ? HEAD_BYTES + Math.max(bytes, PAYLOAD_LIMIT) : Math.max(FIRST_BUFFER_BYTES, 2 * bytes));
        NativeMemory larger = NativeMemory.allocate("tcp buffers", WORK_BYTES + (long) size, 64);
        if (memory != null) memory.close();
        memory = larger;
        buffer = larger.address() + WORK_BYTES;
        capacity = size;
    }

    private Outcome sendDirectly(int header, long word, MemorySegment data, long offset, int length) {
        // An empty frame pads a bulk frame's head. With 16 bytes, the kernel would copy from the start of one page
        // to just past the start of another, which AMD's Zen 3 does slowly.
        int heads = (header & BULK) != 0 ? 2 * HEAD_BYTES : HEAD_BYTES;
        putHead(buffer, header, word, 0);
        putHead(buffer + heads - HEAD_BYTES, header, word, length);
        int written = check(Sockets.send(socket, buffer - WORK_BYTES, buffer, heads, data, offset, shorten(length)));
        if (written == 0) return Outcome.FULL;
        if (written == heads + length) return Outcome.SENT;
        int taken = Math.max(0, written - heads);
        try {
            MemorySegment.copy(data, offset + taken, Raw.ALL, buffer + heads + taken, length - taken);
        } catch (IllegalStateException closedMeanwhile) {
            // The frame cannot be finished, and nothing may follow half a frame.
            TcpOptions.reset(socket);
            socket = -1;
            throw closedMeanwhile;
        }
        start = written;
        end = heads + length;
        blocked = true;
        return Outcome.HELD;
    }

    @Override
    public boolean flush() {
        if (start < end && socket >= 0)
            start += check(Sockets.send(socket, Raw.ALL, buffer + start, shorten(end - start)));
        if (start < end) {
            blocked = true;
            return false;
        }
        start = 0;
        end = 0;
        return true;
    }

    private int shorten(int length) {
        if (!Injection.ENABLED) return length;
        if (Injection.Point.CONNECTION_RESET.fires()) TcpOptions.reset(socket);
        return Injection.Point.SHORT_WRITE.fires() ? (length + 1) / 2 : length;
    }

    // The reading half reports a failure, after it has delivered what the peer sent before.
    private int check(int result) {
        blocked = result < 0;
        writes++;
        if (result > 0) onTraffic.run();
        else if (!Errno.isRetry(result)) socket = -1;
        return Math.max(0, result);
    }

    // Closing a socket that has unread input resets it, and the kernel then drops what the peer has not acknowledged.
    @Override
    public boolean isDrained() {
        if (socket < 0 || memory == null) return true;
        long count = buffer - Integer.BYTES;
        return IOCTL.callInt(socket, SIOCOUTQ, count) < 0 || Raw.getInt(count) == 0;
    }

    void close() {
        socket = -1;
        if (memory != null) memory.close();
    }
}
