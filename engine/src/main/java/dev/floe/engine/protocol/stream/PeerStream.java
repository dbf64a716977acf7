package dev.floe.engine.protocol.stream;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.CompletedRequest;
import dev.floe.engine.protocol.FrameSender;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.OperationList;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.rows.Route;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.protocol.wire.ProtocolViolation;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import dev.floe.engine.spi.Link;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Both directions of the stream with one peer. Bytes that no read wants yet wait in a buffer, and the writer may be
 * ahead of the reader by no more than that buffer holds. Callers hold the worker's lock.
 */
public final class PeerStream implements FrameSender {
    private static final int WINDOW = 1 << 20;
    private static final int FIRST_BUFFER_BYTES = 4096;

    private final Operations operations;
    private final Progress progress;
    private final Channel channel;
    private final Route route;
    private final OperationList reads = new OperationList();
    // Only the first write is in the outbox, so that one which waits for credit holds no other traffic up.
    private final OperationList laterWrites = new OperationList();
    private final OperationList awaitingCredit = new OperationList();
    private boolean writing;
    private long credit = WINDOW;
    private boolean outputEnded;
    private boolean outputCut;
    private boolean endSent;

    private MemorySegment buffer = MemorySegment.NULL;
    private long received;
    private long taken;
    private long owed;
    private boolean inputEnded;
    private boolean inputCut;
    private boolean discarding;

    private PeerStream(Operations operations, Progress progress, Channel channel) {
        this.operations = operations;
        this.progress = progress;
        this.channel = channel;
        route = channel.route(Service.STREAM, "windowed", "");
    }

    /** Sets streams up for a worker. */
    public static PerPeer<PeerStream> install(Operations operations, Progress progress, Channels channels) {
        PerPeer<PeerStream> streams =
                new PerPeer<>(channels, PeerStream.class, channel -> new PeerStream(operations, progress, channel));
        channels.handle(
                Frames.STREAM_DATA,
                (from, _, _, data, offset, length) -> streams.of(from).onData(data, offset, length));
        channels.handle(
                Frames.STREAM_CREDIT,
                (from, _, bytes, _, _, _) -> streams.of(from).onCredit(bytes));
        channels.handle(
                Frames.STREAM_END, (from, _, cut, _, _, _) -> streams.of(from).onEnd(cut != 0));
        channels.onEnd(channel -> {
            PeerStream stream = streams.existing(channel);
            if (stream == null) return;
            if (channel.endKind() == RequestException.Kind.PEER_CLOSED) stream.onEnd(false);
            channel.unreadBytes = stream.received - stream.taken;
            stream.resize(channel.unreadBytes);
        });
        return streams;
    }

    public Request write(MemorySegment data) {
        progress.pollIfDue();
        long length = data.byteSize();
        operations.recent.add(Service.STREAM, true, channel.number(), 0, 0, length);
        if (!outputEnded && !writing && length <= Math.min(credit, channel.maxPayload()) && channel.outbox.isClear()) {
            Link.Outcome outcome = channel.emit(Frames.STREAM_DATA, 0, data, 0, (int) length, false);
            if (outcome != Link.Outcome.FULL) {
                noteSent(length);
                return outcome == Link.Outcome.SENT
                        ? CompletedRequest.REQUEST
                        : channel.outbox.hold(Service.STREAM, 0, 0, length);
            }
        }
        Operation write = operations.begin(Service.STREAM, channel).buffer(data, 0, length);
        write.outbound = true;
        if (outputEnded) {
            if (channel.requireOpen(write)) write.fail(RequestException.Kind.CLOSED, "the stream's output has ended");
        } else if (!writing) {
            writing = true;
            channel.outbox.submit(write, this);
        } else if (channel.requireOpen(write)) {
            write.show(QueueSchema.Kind.SENDING, QueueSchema.Step.HELD_BACK);
            channel.backlog.add(write);
            laterWrites.add(write);
        }
        return write;
    }

    private void noteSent(long length) {
        credit -= length;
        route.countSent(0, length);
    }

    @Override
    public Next push(Operation write, Channel to) {
        while (write.position < write.length) {
            if (credit == 0) {
                write.show(QueueSchema.Kind.SENDING, QueueSchema.Step.HELD_BACK);
                to.countHeldBack();
                return Next.PARKED;
            }
            int count = (int) Math.min(write.length - write.position, Math.min(credit, to.maxPayload()));
            if (count < 0 || !to.emitNext(Frames.STREAM_DATA, 0, write, count)) return Next.ROOM;
            noteSent(count);
        }
        write.sender = null;
        startNextWrite();
        return Next.FLUSH;
    }

    @Override
    public void park(Operation write) {
        awaitingCredit.add(write);
    }

    @Override
    public void abandoned(Operation write, Channel to) {
        // Bytes after a gap would be taken for the missing ones, so a write that stops halfway ends the stream.
        if (write.position > 0 || !write.wasCancelled()) {
            outputEnded = true;
            outputCut = true;
            for (Operation later = laterWrites.first(); later != null; later = laterWrites.first()) {
                later.fail(
                        Objects.requireNonNullElse(to.endKind(), RequestException.Kind.CLOSED),
                        "an earlier write stopped halfway");
            }
        }
        if (to.endKind() == null) startNextWrite();
        else writing = false;
    }

    private void startNextWrite() {
        Operation next = laterWrites.first();
        writing = next != null;
        if (next != null) {
            laterWrites.remove(next);
            channel.outbox.enqueue(next, this);
        } else if (outputEnded && !endSent) {
            endSent = true;
            channel.outbox.control(Frames.STREAM_END, outputCut ? 1 : 0, 0, 0);
        }
    }

    public void shutdownOutput() {
        outputEnded = true;
        if (!writing) startNextWrite();
    }

    private boolean onCredit(long bytes) {
        if (bytes < 0 || bytes > WINDOW - credit)
            throw new ProtocolViolation("credit for bytes that were never written");
        credit += bytes;
        Operation write = awaitingCredit.first();
        if (write != null) {
            awaitingCredit.remove(write);
            channel.outbox.enqueue(write, this);
        }
        return true;
    }

    /** Starts a read into the target from {@code offset} on. */
    public Operation read(MemorySegment target, long offset) {
        long room = target.byteSize() - offset;
        operations.recent.add(Service.STREAM, false, channel.number(), 0, 0, room);
        Operation read = operations.begin(Service.STREAM, channel).buffer(target, offset, room);
        if (discarding) {
            read.fail(RequestException.Kind.CLOSED, "the stream is closed");
        } else if (taken < received) {
            takeBuffered(read);
        } else if (read.length == 0 || inputEnded || channel.endKind() == RequestException.Kind.PEER_CLOSED) {
            answerAtEnd(read);
        } else if (channel.requireOpen(read)) {
            reads.add(read);
            read.show(QueueSchema.Kind.POSTED, QueueSchema.Step.UNMATCHED);
        }
        return read;
    }

    private void takeBuffered(Operation read) {
        while (taken < received && read.position < read.length) {
            long at = taken % buffer.byteSize();
            long count = Math.min(Math.min(received - taken, buffer.byteSize() - at), read.length - read.position);
            if (!read.append(buffer, at, count)) return;
            taken += count;
            returnCredit(count);
        }
        if (taken == received && channel.endKind() != null) resize(0);
        read.complete();
    }

    /** Moves the unread bytes to a buffer of this size. An ended channel, which may be kept for long, has no more. */
    private void resize(long size) {
        MemorySegment resized = size == 0 ? MemorySegment.NULL : MemorySegment.ofArray(new byte[(int) size]);
        long unread = received - taken;
        if (unread > 0) {
            long at = taken % buffer.byteSize();
            long first = Math.min(unread, buffer.byteSize() - at);
            MemorySegment.copy(buffer, at, resized, 0, first);
            MemorySegment.copy(buffer, 0, resized, first, unread - first);
        }
        buffer = resized;
        taken = 0;
        received = unread;
    }

    private boolean onData(MemorySegment data, long offset, int length) {
        route.countReceived(0, length);
        long done = discarding ? length : 0;
        for (Operation read = reads.first(); read != null && done < length; read = reads.first()) {
            reads.remove(read);
            long count = Math.min(length - done, read.length);
            if (read.append(data, offset + done, count)) {
                done += count;
                read.complete();
            }
        }
        returnCredit(done);
        if (done < length) store(data, offset + done, length - done);
        return done == 0 || !reads.isEmpty();
    }

    private void store(MemorySegment data, long offset, long length) {
        long needed = received - taken + length;
        if (needed > WINDOW) throw new ProtocolViolation("more of its stream than the window allows");
        if (needed > buffer.byteSize()) resize(Math.clamp(2 * needed, FIRST_BUFFER_BYTES, WINDOW));
        long at = received % buffer.byteSize();
        long first = Math.min(length, buffer.byteSize() - at);
        MemorySegment.copy(data, offset, buffer, at, first);
        MemorySegment.copy(data, offset + first, buffer, 0, length - first);
        received += length;
    }

    private void returnCredit(long bytes) {
        owed += bytes;
        if (owed >= WINDOW / 4) {
            channel.outbox.control(Frames.STREAM_CREDIT, owed, 0, 0);
            owed = 0;
        }
    }

    private boolean onEnd(boolean cut) {
        inputEnded = true;
        inputCut |= cut;
        for (Operation read = reads.first(); read != null; read = reads.first()) {
            reads.remove(read);
            answerAtEnd(read);
        }
        return true;
    }

    private void answerAtEnd(Operation read) {
        if (inputCut)
            read.fail(RequestException.Kind.PEER_CLOSED, "the stream was cut short: its writer gave up in the middle");
        else read.complete();
    }

    public boolean isOpen() {
        return !discarding && channel.endKind() != RequestException.Kind.CLOSED;
    }

    public void close() {
        shutdownOutput();
        discarding = true;
        returnCredit(received - taken);
        taken = received;
        resize(0);
        for (Operation read = reads.first(); read != null; read = reads.first()) {
            read.fail(RequestException.Kind.CLOSED, "the stream is closed");
        }
    }
}
