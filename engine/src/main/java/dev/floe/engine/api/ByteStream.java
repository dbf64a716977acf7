package dev.floe.engine.api;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ByteChannel;

/**
 * The ordered bytes between two endpoints, with no message boundaries. A reader that falls behind holds the writer
 * back. It follows its worker's threading rule; a buffer belongs to the engine until its call or request is done.
 *
 * <p>The {@link ByteChannel} methods block, and report a failure as an {@link IOException}; the others throw
 * {@link RequestException}.
 */
public interface ByteStream extends ByteChannel {
    /** Writes all of the segment. */
    default void write(MemorySegment data) {
        iwrite(data).await();
    }

    /** Starts to write all of the segment, after the writes started before. */
    Request iwrite(MemorySegment data);

    /** Reads at least one byte into a buffer that is not empty, and gives how many, or -1 at the end of the stream. */
    long read(MemorySegment buffer);

    /** Starts a read of at least one byte. The status's length is how many came, and 0 at the end of the stream. */
    Request iread(MemorySegment buffer);

    /** Fills the buffer. If the stream ends first, it fails as {@link RequestException.Kind#PEER_CLOSED}. */
    void readFully(MemorySegment buffer);

    /** Ends this direction: the peer reads what was written, and then the end. This side can still read. */
    void shutdownOutput();

    /** Ends this direction, and drops whatever the peer still writes. The endpoint stays open. */
    @Override
    void close();
}
