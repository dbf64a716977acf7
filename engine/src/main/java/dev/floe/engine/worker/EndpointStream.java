package dev.floe.engine.worker;

import dev.floe.engine.api.ByteStream;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.WorkerLock;
import dev.floe.engine.protocol.stream.PeerStream;
import dev.floe.engine.schema.Service;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;

/** The public face of a peer's stream. */
final class EndpointStream implements ByteStream {
    private final WorkerLock lock;
    private final Operations operations;
    private final Progress progress;
    private final Channel channel;
    private final PeerStream stream;

    EndpointStream(WorkerLock lock, Operations operations, Progress progress, Channel channel, PeerStream stream) {
        this.lock = lock;
        this.operations = operations;
        this.progress = progress;
        this.channel = channel;
        this.stream = stream;
    }

    @Override
    public void write(MemorySegment data) {
        progress.requireMayBlock();
        iwrite(data).await();
    }

    @Override
    public Request iwrite(MemorySegment data) {
        lock.requireShared(data);
        lock.enterOpen();
        try {
            return operations.guard(stream.write(data), Service.STREAM);
        } finally {
            lock.exit();
        }
    }

    @Override
    public Request iread(MemorySegment buffer) {
        return startRead(buffer, 0);
    }

    private Operation startRead(MemorySegment buffer, long offset) {
        lock.requireWritable(buffer);
        lock.enterOpen();
        try {
            Operation read = stream.read(buffer, offset);
            operations.guard(read);
            return read;
        } finally {
            lock.exit();
        }
    }

    @Override
    public long read(MemorySegment buffer) {
        progress.requireMayBlock();
        long count = startRead(buffer, 0).awaitLength();
        return count == 0 && buffer.byteSize() > 0 ? -1 : count;
    }

    @Override
    public void readFully(MemorySegment buffer) {
        progress.requireMayBlock();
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
        lock.runLocked(stream::shutdownOutput);
    }

    @Override
    public boolean isOpen() {
        return lock.locked(stream::isOpen);
    }

    @Override
    public void close() {
        lock.runLocked(stream::close);
    }
}
