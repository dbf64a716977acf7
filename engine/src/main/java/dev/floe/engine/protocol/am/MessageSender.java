package dev.floe.engine.protocol.am;

import dev.floe.engine.api.ActiveMessage;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.os.Raw;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.CompletedRequest;
import dev.floe.engine.protocol.FrameSender;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.SizeRoutes;
import dev.floe.engine.protocol.rendezvous.Rendezvous;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import dev.floe.engine.spi.Link;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The sending half of active messages. Callers hold the worker's lock. */
public final class MessageSender implements FrameSender {
    /** A copy of a pending send's header. */
    private static final class Header implements Operation.Part {
        byte[] bytes = {};
        int length;

        static Header of(Operation send) {
            if (send.messageHeader == null) send.messageHeader = new Header();
            return (Header) send.messageHeader;
        }

        void copy(MemorySegment header) {
            length = (int) header.byteSize();
            if (bytes.length < length) bytes = new byte[length];
            if (length > 0) MemorySegment.copy(header, ValueLayout.JAVA_BYTE, 0, bytes, 0, length);
        }
    }

    private final Operations operations;
    private final Progress progress;
    private final Rendezvous rendezvous;
    private final PerPeer<SizeRoutes> routes;

    public MessageSender(Operations operations, Progress progress, MessageReceiver receiver) {
        this.operations = operations;
        this.progress = progress;
        routes = receiver.routes;
        rendezvous = receiver.rendezvous;
    }

    public MessageFastPath fastPath(Channel to) {
        return new MessageFastPath(operations, progress, to, routes);
    }

    public Request send(Channel to, int id, MemorySegment header, MemorySegment payload, boolean blocking) {
        check(id, header);
        progress.pollIfDue();
        int headerLength = (int) header.byteSize();
        long length = payload.byteSize();
        if (isEager(to, headerLength, payload, length) && to.outbox.isClear()) {
            MemorySegment frame = payload;
            if (headerLength > 0) {
                frame = to.frameRoom();
                Raw.copy(header, 0, frame, 0, headerLength);
                Raw.copy(payload, 0, frame, headerLength, length);
            }
            boolean more = progress.mayBatch(blocking);
            Link.Outcome outcome = to.emit(
                    Frames.header(Frames.MESSAGE_EAGER, id), headerLength, frame, 0, headerLength + (int) length, more);
            if (outcome != Link.Outcome.FULL) {
                routes.of(to).eager.countSent(id, length);
                operations.recent.add(Service.ACTIVE_MESSAGE, true, to.number(), 0, id, length);
                return outcome == Link.Outcome.SENT
                        ? CompletedRequest.REQUEST
                        : to.outbox.hold(Service.ACTIVE_MESSAGE, 0, id, length);
            }
        }
        return submit(begin(to, id, header).buffer(payload, 0, length), to);
    }

    public Operation send(Channel to, int id, MemorySegment header, Payload payload) {
        check(id, header);
        return submit(begin(to, id, header).buffer(payload), to);
    }

    private boolean isEager(Channel to, int headerLength, MemorySegment payload, long length) {
        return rendezvous.isEager(to, payload, 0, length) && headerLength + length <= to.maxPayload();
    }

    private static void check(int id, MemorySegment header) {
        MessageReceiver.checkId(id);
        if (header.byteSize() > ActiveMessage.MAX_HEADER) {
            throw new IllegalArgumentException("A header may have " + ActiveMessage.MAX_HEADER + " bytes, and this has "
                    + header.byteSize() + ". Move the rest into the payload.");
        }
    }

    private Operation begin(Channel to, int id, MemorySegment header) {
        Operation send = operations.begin(Service.ACTIVE_MESSAGE, to);
        send.tag = id;
        try {
            Header.of(send).copy(header);
        } catch (RuntimeException e) {
            operations.discard(send);
            throw e;
        }
        return send;
    }

    private Operation submit(Operation send, Channel to) {
        operations.recent.add(Service.ACTIVE_MESSAGE, true, to.number(), 0, send.tag, send.length);
        to.outbox.submit(send, this);
        return send;
    }

    @Override
    public Next push(Operation send, Channel to) {
        Header header = Header.of(send);
        int headerLength = header.length;
        boolean eager = isEager(to, headerLength, send.segment, send.length);
        if (eager && !send.isReadable(send.length)) return Next.ROOM;
        int headerAt = eager ? 0 : Long.BYTES;
        MemorySegment frame = to.frameRoom();
        MemorySegment.copy(header.bytes, 0, frame, ValueLayout.JAVA_BYTE, headerAt, headerLength);
        if (eager) send.readInto(frame, headerLength, send.length);
        else frame.set(ValueLayout.JAVA_LONG, 0, send.id());
        int kind = Frames.header(eager ? Frames.MESSAGE_EAGER : Frames.MESSAGE_OFFER, (int) send.tag);
        int length = headerAt + headerLength + (eager ? (int) send.length : 0);
        if (to.emit(kind, eager ? headerLength : send.length, frame, 0, length, true) == Link.Outcome.FULL)
            return Next.ROOM;
        if (eager) {
            routes.of(to).eager.countSent(send.tag, send.length);
            return Next.FLUSH;
        }
        routes.of(to).rendezvous.countSent(send.tag, send.length);
        send.show(QueueSchema.Kind.SENDING, QueueSchema.Step.OFFERED);
        return Next.REPLY;
    }
}
