package dev.floe.engine.worker;

import dev.floe.engine.api.ByteStream;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.stream.PeerStream;
import dev.floe.engine.schema.Service;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;

/** The public face of a peer's stream. */
final class EndpointStream implements ByteStream {
    private final Core core;
    private final Channel channel;
    private final PeerStream stream;

    EndpointStream(Core core, Channel channel, PeerStream stream) {
        this.core = core;
        this.channel = channel;
        this.stream = stream;
    }

    @Override
    public Request iwrite(MemorySegment data) {
        core.requireShared(data);
        core.enterOpen();
        try {
            return core.operations.guard(stream.write(data), Service.STREAM);
        } finally {
            core.exit();
        }
    }

    @Override
    public Request iread(MemorySegment buffer) {
        return startRead(buffer, 0);
    }

    private Operation startRead(MemorySegment buffer, long offset) {
        core.requireWritable(buffer);
        core.enterOpen();
        try {
            Operation read = stream.read(buffer, offset);
            core.operations.guard(read);
            return read;
        } finally {
            core.exit();
        }
    }

    @Override
    public long read(MemorySegment buffer) {
        long count = startRead(buffer, 0).awaitLength();
        return count == 0 && buffer.byteSize() > 0 ? -1 : count;
    }

    @Override
    public void readFully(MemorySegment buffer) {
        for (long done = 0; done < buffer.byteSize(); ) {
            long count = startRead(buffer, done).awaitLength();
            if (count == 0) {
                throw new RequestException(
                        RequestException.Kind.PEER_CLOSED,
                        channel.number(),
                        "The stream from " + channel.label() + " ended after " + done + " of " + buffer.byteSize()
                                + " bytes.");
            }
            done += count;
        }
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        try {
            int count = (int) read(MemorySegment.ofBuffer(target));
            if (count > 0) target.position(target.position() + count);
            return count;
        } catch (RequestException e) {
            throw asIo(e);
        }
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        try {
            int count = source.remaining();
            write(MemorySegment.ofBuffer(source));
            source.position(source.limit());
            return count;
        } catch (RequestException e) {
            throw asIo(e);
        }
    }

    private static IOException asIo(RequestException failure) {
        IOException io = failure.kind() == RequestException.Kind.CLOSED
                ? new ClosedChannelException()
                : new IOException(failure.getMessage());
        io.initCause(failure);
        return io;
    }

    @Override
    public void shutdownOutput() {
        core.runLocked(stream::shutdownOutput);
    }

    @Override
    public boolean isOpen() {
        return core.locked(stream::isOpen);
    }

    @Override
    public void close() {
        core.runLocked(stream::close);
    }
}
