package dev.floe.engine.transport.tcp;

import dev.floe.engine.memory.NativeMemory;
import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import java.lang.foreign.MemorySegment;

/** The receiving half of a connection. It checks every length, since they come from the network. */
final class FrameReader {
    private static final int HEAD_BYTES = FrameWriter.HEAD_BYTES;
    private static final int CAPACITY = Link.PAYLOAD_LIMIT + 4096;
    // After a large frame another is likely, and whatever of it comes into the buffer is copied twice.
    private static final int READ_AFTER_BULK = 256;

    private final Peer peer;
    private final Peer.Source socket;
    private final NativeMemory memory = NativeMemory.allocate("tcp buffers", CAPACITY, 64);
    private final long buffer = memory.address();
    private int start;
    private int end;
    private int bulkHeader;
    private long bulkWord;
    private int bulkLeft;
    private boolean afterBulk;
    private boolean paused;
    private boolean broken;

    FrameReader(Peer peer, Peer.Source socket) {
        this.peer = peer;
        this.socket = socket;
    }

    /** Whether whole frames may be waiting in the buffer, of which the socket will not tell. */
    boolean isPaused() {
        return paused;
    }

    /** Reads once, delivers what is whole, and tells whether anything happened. */
    boolean poll() {
        if (broken) return false;
        if (paused) {
            deliver();
            return true;
        }
        if (bulkLeft > 0) {
            int count = peer.receiveFrom(bulkHeader, bulkWord, socket, bulkLeft);
            if (count >= 0) {
                bulkLeft -= count;
                return count > 0;
            }
        }
        int room = CAPACITY - end;
        int count =
                socket.read(Raw.ALL, buffer + end, afterBulk && bulkLeft == 0 ? Math.min(room, READ_AFTER_BULK) : room);
        if (count == 0) return false;
        end += count;
        deliver();
        return true;
    }

    private void deliver() {
        boolean more = true;
        while (more && start < end && (bulkLeft > 0 || hasWholeFrame()))
            more = bulkLeft > 0 ? deliverPiece() : deliverFrame();
        paused = !more && start < end;
        if (!paused) {
            if (start < end && start > 0) MemorySegment.copy(Raw.ALL, buffer + start, Raw.ALL, buffer, end - start);
            end -= start;
            start = 0;
        }
    }

    private boolean hasWholeFrame() {
        if (end - start < HEAD_BYTES) return false;
        int length = Raw.getInt(buffer + start + 4);
        afterBulk = (Raw.getInt(buffer + start) & Link.BULK) != 0 && length > Link.PAYLOAD_LIMIT / 4;
        if (length < 0 || (length > Link.PAYLOAD_LIMIT && !afterBulk)) {
            broken = true;
            peer.lost("it sent a frame of " + Integer.toUnsignedString(length) + " bytes, which no Floe does");
            return false;
        }
        return afterBulk || length <= end - start - HEAD_BYTES;
    }

    private boolean deliverFrame() {
        long head = buffer + start;
        int length = Raw.getInt(head + 4);
        start += HEAD_BYTES;
        if (afterBulk) {
            bulkHeader = Raw.getInt(head);
            bulkWord = Raw.getLong(head + 8);
            bulkLeft = length;
            return true;
        }
        start += length;
        // The writer pads with empty bulk frames.
        if (length == 0 && (Raw.getInt(head) & Link.BULK) != 0) return true;
        return peer.receive(Raw.getInt(head), Raw.getLong(head + 8), Raw.ALL, head + HEAD_BYTES, length);
    }

    private boolean deliverPiece() {
        int length = Math.min(bulkLeft, end - start);
        start += length;
        bulkLeft -= length;
        return peer.receive(bulkHeader, bulkWord, Raw.ALL, buffer + start - length, length);
    }

    void close() {
        memory.close();
    }
}
