package dev.floe.engine.protocol.rendezvous;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.event.Events;
import dev.floe.engine.event.RendezvousEvent;
import dev.floe.engine.memory.region.WorkerMemory;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.FrameSender;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.protocol.wire.ProtocolViolation;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import dev.floe.engine.spi.Peer;
import java.lang.foreign.MemorySegment;

/** Moves the data of a message that has been offered and matched, straight from one user's buffer to the other's. */
public final class Rendezvous {
    private final Operations operations;
    private final SingleCopy singleCopy;

    public Rendezvous(Operations operations, Channels channels, WorkerMemory memory) {
        this.operations = operations;
        singleCopy = new SingleCopy(operations, channels, this, memory);
        channels.readDataWith(this::readDirectly);
        channels.handle(Frames.ACCEPT, this::onAccept);
        channels.handle(Frames.DATA, this::onData);
        channels.handle(Frames.ABORT, this::onAbort);
    }

    /** Whether these bytes are better sent at once than offered. */
    public boolean isEager(Channel to, MemorySegment data, long offset, long length) {
        if (length > to.eagerLimit()) return false;
        return length <= SingleCopy.MIN_BYTES || singleCopy.place(to, data, offset, length) < 0;
    }

    /** Asks for an offered message of {@code length} bytes, which the request's buffer must hold. */
    public void accept(Operation receive, Channel from, long senderId, long length) {
        if (length == 0) {
            decline(from, senderId);
            receive.complete();
        } else if (from.requireOpen(receive)) {
            expect(receive, length);
            if (Events.everyMessage) timeTransfer(receive);
            from.outbox.control(Frames.ACCEPT, senderId, receive.id(), length);
        }
    }

    /** Lets the sender of an offer complete without sending its data. */
    public void decline(Channel from, long senderId) {
        from.outbox.control(Frames.ACCEPT, senderId, 0, 0);
    }

    /** Lets the peer fill the request's buffer with {@code length} bytes, after which the request is done. */
    public void expect(Operation receive, long length) {
        receive.length = length;
        receive.position = 0;
        receive.started = true;
        receive.expectsData = true;
        receive.transfer = null;
        receive.show(QueueSchema.Kind.POSTED, QueueSchema.Step.TRANSFERRING);
    }

    /** Sends all of the request's buffer, which is not empty, to the peer's request that expects it. */
    public void sendData(Operation send, Channel to, long receiverId) {
        send.remoteId = receiverId;
        send.outbound = true;

        if (to.requireOpen(send)) to.outbox.addBulk(send, Transfer.SENDER);
    }

    private boolean onAccept(Channel from, int header, long senderId, MemorySegment data, long offset, int length) {
        long receiverId = Frames.field(data, offset, length, 0);
        long wanted = Frames.length(data, offset, length, 1);
        Operation send = operations.find(senderId, from);
        if (send == null) {
            if (wanted > 0) from.outbox.control(Frames.ABORT, receiverId, 0, 0);
            return true;
        }
        boolean offered = send.outbound
                && send.queue == null
                && (send.service == Service.TAG || send.service == Service.ACTIVE_MESSAGE);
        if (!offered || (wanted != 0 && wanted != send.length)) throw new ProtocolViolation("an answer to no offer");
        if (wanted == 0) send.complete();
        else if (!singleCopy.start(send, from, receiverId)) sendData(send, from, receiverId);
        return true;
    }

    private boolean onData(Channel from, int header, long receiverId, MemorySegment data, long offset, int length) {
        Operation receive = operations.find(receiverId, from);
        // A receive that was abandoned still gets its data, which is dropped.
        if (receive == null) return true;
        if (!hasRoom(receive, length)) throw new ProtocolViolation("more data than it offered");
        if (receive.append(data, offset, length) && receive.position == receive.length) completeTransfer(receive);
        return true;
    }

    private int readDirectly(Channel from, long receiverId, Peer.Source source, int length) {
        Operation receive = operations.find(receiverId, from);
        if (receive == null || !hasRoom(receive, length) || receive.payload != null || !receive.segment.isNative()) {
            return -1;
        }
        int count;
        try {
            count = source.read(receive.segment, receive.offset + receive.position, length);
        } catch (RuntimeException e) {
            receive.failOn(e);
            return -1;
        }
        receive.position += count;
        if (receive.position == receive.length) completeTransfer(receive);
        return count;
    }

    private static void timeTransfer(Operation receive) {
        RendezvousEvent transfer = new RendezvousEvent();
        transfer.set(receive.peer, ChoiceColumn.label(receive.service), receive.tag, receive.length);
        transfer.begin();
        receive.transfer = transfer;
    }

    static void completeTransfer(Operation receive) {
        if (receive.transfer != null) receive.transfer.commit();
        receive.complete();
    }

    private static boolean hasRoom(Operation receive, int length) {
        return receive.expectsData && receive.queue == null && length <= receive.length - receive.position;
    }

    private boolean onAbort(Channel from, int header, long receiverId, MemorySegment data, long offset, int length) {
        Operation receive = operations.find(receiverId, from);
        if (receive != null && receive.expectsData) {
            receive.fail(
                    RequestException.Kind.CANCELLED, from.label() + " gave the send up before all its data had left");
        }
        return true;
    }

    static void abort(Operation send, Channel to) {
        if (send.position < send.length) to.outbox.control(Frames.ABORT, send.remoteId, 0, 0);
    }

    /** The sender of a request whose data is under way: the outbox moves it, and a failure is passed on. */
    private enum Transfer implements FrameSender {
        SENDER;

        @Override
        public Next push(Operation request, Channel channel) {
            int limit = request.payload == null ? channel.maxBulkPayload() : channel.maxPayload();
            int count = (int) Math.min(request.length - request.position, limit);
            if (!channel.emitNext(Frames.DATA, request.remoteId, request, count)) return Next.ROOM;
            return request.position == request.length ? Next.FLUSH : Next.AGAIN;
        }

        @Override
        public void abandoned(Operation request, Channel channel) {
            abort(request, channel);
        }
    }
}
