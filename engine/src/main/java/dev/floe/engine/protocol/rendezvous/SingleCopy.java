package dev.floe.engine.protocol.rendezvous;

import dev.floe.engine.fault.Injection;
import dev.floe.engine.memory.buffer.Heap;
import dev.floe.engine.memory.buffer.PeerHeap;
import dev.floe.engine.memory.region.PeerMapping;
import dev.floe.engine.memory.region.WorkerMemory;
import dev.floe.engine.os.Raw;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.FrameSender;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.protocol.wire.ProtocolViolation;
import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.spi.Link;
import dev.floe.engine.state.Counter;
import dev.floe.engine.transport.WorkerAddress;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Moves a rendezvous's data with one copy, where the sender's buffer is the engine's own and so can be mapped by a
 * receiver on the same host. The receiver counts the message only after the sender has confirmed that it still held the
 * buffer when the copy ended: a send that is given up, or whose buffer is freed, cannot deliver wrong bytes.
 *
 * <pre>
 * PULL       the sender says where the data lies
 * PULLED     the receiver has copied it, or cannot and wants DATA frames
 * CONFIRM    the sender vouches for the copy
 * </pre>
 */
final class SingleCopy {
    // Below this the two further frames cost more than the second copy, which is why the fast paths reach as far.
    static final long MIN_BYTES = RingLayout.MAX_FAST_BYTES;
    // A longer message is copied in pieces, a few in each poll, so that other traffic goes on meanwhile.
    private static final long MAX_BYTES_AT_ONCE = 4 << 20;
    private static final long PIECE_BYTES = 512 << 10;

    private final Operations operations;
    private final Rendezvous rendezvous;
    private final WorkerMemory memory;
    private final PerPeer<State> peers;
    private final FrameSender pull = new Step(true);
    private final FrameSender confirm = new Step(false);
    private final FrameSender pieces = new Pieces();
    private final Counter copies =
            Counter.named("protocol_single_copies", "Large messages copied straight from their sender's buffer.");

    private static final class State {
        final PeerHeap heap = new PeerHeap();
        boolean refusedByPeer;
        int descriptor;
        long inode;
    }

    SingleCopy(Operations operations, Channels channels, Rendezvous rendezvous, WorkerMemory memory) {
        this.operations = operations;
        this.rendezvous = rendezvous;
        this.memory = memory;
        peers = new PerPeer<>(channels, State.class, _ -> new State());
        channels.handle(Frames.PULL, this::onPull);
        channels.handle(Frames.PULLED, this::onPulled);
        channels.handle(Frames.CONFIRM, this::onConfirm);
        channels.onEnd(channel -> {
            State state = peers.existing(channel);
            if (state != null) state.heap.close();
        });
    }

    /** Takes over a send that has been accepted, if its buffer and its peer allow it. */
    boolean start(Operation send, Channel to, long receiverId) {
        if (send.length < MIN_BYTES || send.payload != null) return false;
        long fileOffset = place(to, send.segment, send.offset, send.length);
        if (fileOffset < 0) return false;
        send.remoteId = receiverId;
        send.heapOffset = fileOffset;
        to.outbox.submit(send, pull);
        return true;
    }

    /** Where the peer would find these bytes in the shared heap, or -1 if it cannot map them. */
    long place(Channel to, MemorySegment data, long offset, long length) {
        if (!to.has(Link.Capability.SHARED_MEMORY) || peers.of(to).refusedByPeer) return -1;
        return memory.fileOffsetOf(data, offset, length);
    }

    private boolean onPull(Channel from, int header, long receiverId, MemorySegment data, long offset, int length) {
        long senderId = Frames.field(data, offset, length, 0);
        long fileOffset = Frames.length(data, offset, length, 1);
        State peer = peers.of(from);
        peer.descriptor = (int) Frames.field(data, offset, length, 2);
        peer.inode = Frames.field(data, offset, length, 3);
        Operation receive = operations.find(receiverId, from);
        if (receive == null) {
            answer(from, senderId, true);
            return true;
        }
        if (!receive.expectsData || receive.position != 0 || receive.queue != null)
            throw new ProtocolViolation("data that nothing asked for");
        receive.remoteId = senderId;
        receive.heapOffset = fileOffset;
        if (receive.length > MAX_BYTES_AT_ONCE) from.outbox.addBulk(receive, pieces);
        else answer(from, senderId, copy(from, receive, receive.length));
        return true;
    }

    private static void answer(Channel to, long senderId, boolean served) {
        to.outbox.control(Frames.PULLED, senderId, served ? 1 : 0, 0);
    }

    /** Copies the next bytes, or gives false if the whole message must come as frames. */
    private boolean copy(Channel from, Operation receive, long count) {
        WorkerAddress address = from.address();
        // A peer on the network must not be able to make this process read a local file for it.
        if (address == null || !from.has(Link.Capability.SHARED_MEMORY)) return false;
        State peer = peers.of(from);
        try {
            if (Injection.ENABLED && Injection.Point.SINGLE_COPY.fires())
                throw new IOException("an injected fault denied it");
            long source = peer.heap.map(
                    address.pid(), peer.descriptor, peer.inode, receive.heapOffset + receive.position, count);
            if (receive.append(Raw.ALL, source, count) && receive.position == receive.length) {
                copies.add(1);
                from.countSingleCopy(false);
            }
            return true;
        } catch (IOException e) {
            PeerMapping.warnOfDenial(from.label(), e);
            receive.position = 0;
            return false;
        }
    }

    /** The receiver's copy of a long message, which takes its turns with the data that this side sends. */
    private final class Pieces implements FrameSender {
        @Override
        public Next push(Operation receive, Channel from) {
            boolean served = copy(from, receive, Math.min(PIECE_BYTES, receive.length - receive.position));
            if (!receive.isPending() || (served && receive.position < receive.length)) return Next.AGAIN;
            receive.sender = null;
            answer(from, receive.remoteId, served);
            return Next.REPLY;
        }

        @Override
        public void abandoned(Operation receive, Channel from) {
            answer(from, receive.remoteId, true);
        }
    }

    private boolean onPulled(Channel from, int header, long senderId, MemorySegment data, long offset, int length) {
        boolean served = Frames.field(data, offset, length, 0) != 0;
        Operation send = operations.find(senderId, from);
        if (send == null) return true;
        if (!pull.equals(send.sender) || send.queue != null) throw new ProtocolViolation("an answer to no question");
        if (served) {
            from.countSingleCopy(true);
            from.outbox.submit(send, confirm);
        } else {
            peers.of(from).refusedByPeer = true;
            rendezvous.sendData(send, from, send.remoteId);
        }
        return true;
    }

    private boolean onConfirm(Channel from, int header, long receiverId, MemorySegment data, long offset, int length) {
        Operation receive = operations.find(receiverId, from);
        if (receive == null) return true;
        if (!receive.expectsData || receive.position != receive.length || receive.queue != null)
            throw new ProtocolViolation("a confirmation of nothing");
        Rendezvous.completeTransfer(receive);
        return true;
    }

    /** Sends the sender's first frame, or its last. */
    private final class Step implements FrameSender {
        private final boolean first;

        Step(boolean first) {
            this.first = first;
        }

        @Override
        public Next push(Operation send, Channel to) {
            if (!send.segment.scope().isAlive()) throw new IllegalStateException("it has been freed");
            if (!first) {
                if (!to.emitWords(Frames.CONFIRM, send.remoteId, 0, 0)) return Next.ROOM;
                send.position = send.length;
                return Next.FLUSH;
            }
            Heap heap = memory.heap();
            MemorySegment frame = to.frameRoom();
            frame.setAtIndex(ValueLayout.JAVA_LONG, 0, send.id());
            frame.setAtIndex(ValueLayout.JAVA_LONG, 1, send.heapOffset);
            frame.setAtIndex(ValueLayout.JAVA_LONG, 2, heap.descriptor());
            frame.setAtIndex(ValueLayout.JAVA_LONG, 3, heap.inode());
            if (to.emit(Frames.PULL, send.remoteId, frame, 0, 4 * Long.BYTES, true) == Link.Outcome.FULL)
                return Next.ROOM;
            send.show(QueueSchema.Kind.SENDING, QueueSchema.Step.TRANSFERRING);
            return Next.REPLY;
        }

        @Override
        public void abandoned(Operation send, Channel to) {
            Rendezvous.abort(send, to);
        }
    }
}
