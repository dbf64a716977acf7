package dev.floe.probes.simulation;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException.Kind;
import dev.floe.engine.api.Status;
import dev.floe.testing.HookedPayload;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The two halves of a tagged message. */
final class Tagged {
    private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[1 << 17]);

    private Tagged() {}

    private static Payload inTwo(MemorySegment whole, Call call) {
        if (call.run.dice.percent(2 * call.run.mischief)) return new Throwing(whole.byteSize(), call);
        if (call.run.dice.percent(40)) return new HookedPayload(whole, call.node::requireUnlocked, call.node::block);
        int cut = call.run.dice.below((int) whole.byteSize() + 1);
        return Payload.of(List.of(whole.asSlice(0, cut), whole.asSlice(cut)));
    }

    private record Throwing(long size, Call call) implements Payload {
        @Override
        public boolean isReadOnly() {
            return false;
        }

        @Override
        public void pack(long position, MemorySegment target, long targetOffset, long length) {
            call.doom(Kind.BUFFER);
            throw new OutOfMemoryError("the simulation says so");
        }

        @Override
        public void unpack(long position, MemorySegment source, long sourceOffset, long length) {
            pack(position, source, sourceOffset, length);
        }
    }

    static final class Send extends Call {
        final long tag;
        final MemorySegment data;
        private final boolean synchronous;
        long offer;
        boolean left;
        boolean matched;

        Send(Node node, int peer, long tag, MemorySegment data) {
            super(node, peer);
            this.tag = tag;
            this.data = data;
            synchronous = run.dice.percent(15);
        }

        boolean goes(int from, int to) {
            return node.rank() == from && peer == to;
        }

        Status status() {
            return new Status(node.rank(), tag, data.byteSize());
        }

        @Override
        Request start() {
            run.model.send(this);
            // On a ring, a large message from such a buffer takes a single copy.
            if (data.byteSize() >= 16_384 && !synchronous && !run.isStarving() && run.dice.percent(run.ringPercent / 5))
                return node.isend(
                        peer,
                        tag,
                        node.worker.memory().allocate(data.byteSize()).copyFrom(data));
            if (synchronous) return node.issend(peer, tag, data);
            return run.dice.percent(20) ? node.isend(peer, tag, inTwo(data, this)) : node.isend(peer, tag, data);
        }

        @Override
        void checkSuccess(Status status) {
            require(left, "is done, but never left");
            require(matched || !synchronous, "is done before its receive");
        }

        @Override
        boolean mayBlock() {
            if (!left) run.count("sends held back for good");
            boolean waits = left ? offer != 0 && !matched : run.model.mayHold(node.rank(), peer);
            return waits && !run.isGone(node.rank(), peer);
        }

        @Override
        void checkCancel(boolean cancelled) {
            require(cancelled != left, "gave the wrong answer to cancel");
        }

        @Override
        void checkAfterwards() {
            if (!left || givenUp || matched || run.isGone(node.rank(), peer) || run.isBroken(node.rank(), peer)) return;
            require(run.model.unexpectedAt(peer).contains(this), "never arrived");
        }
    }

    static class Receive extends Call {
        private final long tag;
        private final long mask;
        private final MemorySegment buffer;
        private Send message;

        Receive(Node node, int peer, long tag, long mask, long capacity) {
            super(node, peer);
            this.tag = tag;
            this.mask = mask;
            buffer = run.blank(capacity);
        }

        boolean listensTo(int rank) {
            return peer == Messenger.ANY_SOURCE || peer == rank;
        }

        boolean matches(Send send) {
            return send.peer == node.rank() && listensTo(send.node.rank()) && ((send.tag ^ tag) & mask) == 0;
        }

        void bind(Send send) {
            message = send;
            send.matched = true;
        }

        @Override
        Request start() {
            Request posted = post();
            // Before it posts, the engine may take what is in a ring, such as the withdrawal of an offer.
            run.observe(node.rank());
            run.model.post(this);
            return posted;
        }

        private Request post() {
            if (mask == -1 && run.dice.percent(20)) return node.ireceive(peer, tag, inTwo(buffer, this));
            return mask == -1 ? node.ireceive(peer, tag, buffer) : node.ireceive(peer, tag, mask, buffer);
        }

        @Override
        void checkSuccess(Status status) {
            require(message != null, "is done with no message");
            require(status.equals(message.status()), "matched " + status + " rather than " + message.status());
            requireBytes(buffer.asSlice(0, status.length()), message.data);
            requireBlank(buffer.asSlice(status.length()));
        }

        private void requireBlank(MemorySegment rest) {
            requireBytes(rest, ZEROS.asSlice(0, rest.byteSize()));
        }

        @Override
        boolean mayFail(Kind kind) {
            if (message == null) return peer == Messenger.ANY_SOURCE ? run.isAlone(node.rank()) : super.mayFail(kind);
            if (message.data.byteSize() > buffer.byteSize()) return kind == Kind.TRUNCATED;
            if (message.offer == 0) return false;
            if (kind == Kind.CANCELLED) return message.givenUp;
            int source = message.node.rank();
            return run.isBroken(node.rank(), source) || (message.givenUp && run.isGone(node.rank(), source));
        }

        @Override
        boolean mayBlock() {
            if (message != null) return false;
            if (peer != Messenger.ANY_SOURCE) return !run.isGone(node.rank(), peer);
            // Only a wait gives up when no other rank is left: until then, the rank may send to itself.
            return !equals(node.awaited) || !run.isAlone(node.rank());
        }

        @Override
        void checkCancel(boolean cancelled) {
            require(cancelled == (message == null), "gave the wrong answer to cancel");
            if (cancelled) requireBlank(buffer);
        }

        @Override
        void checkAfterwards() {
            if (message == null || message.data.byteSize() > buffer.byteSize()) requireBlank(buffer);
        }
    }
}
