package dev.floe.engine.worker;

import dev.floe.engine.api.ClaimedMessage;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.GroupMembers;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.WorkerLock;
import dev.floe.engine.protocol.tag.Claim;
import dev.floe.engine.protocol.tag.TagReceiver;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The entry points of matched probes. A claim is a posted receive, so it takes its turn among the others. */
final class Claims {
    // The longest array that every JVM gives.
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    // Tools see a longer wait by itself, and probes that are further apart do not count as one loop.
    private static final Duration MAX_POLL = Duration.ofMillis(900);

    private final WorkerLock lock;
    private final Operations operations;
    private final Progress progress;
    private final TagReceiver receiver;
    private final Function<Channel, Endpoint> endpoints;

    Claims(
            WorkerLock lock,
            Operations operations,
            Progress progress,
            TagReceiver receiver,
            Function<Channel, Endpoint> endpoints) {
        this.endpoints = endpoints;
        this.lock = lock;
        this.operations = operations;
        this.progress = progress;
        this.receiver = receiver;
    }

    /** From any source if {@code from} is null. */
    ClaimedMessage claim(@Nullable Channel from, @Nullable GroupMembers members, int context, long tag) {
        requireMayWait();
        Claim claim = new Claim();
        return new Message(claim, post(claim, from, members, context, tag).await(), members, context);
    }

    Optional<ClaimedMessage> tryClaim(
            @Nullable Channel from, @Nullable GroupMembers members, int context, long tag, Duration timeout) {
        if (!timeout.isPositive()) return claimIfHere(from, members, context, tag);
        requireMayWait();
        Claim claim = new Claim();
        Operation receive = post(claim, from, members, context, tag);
        // A server that waits for any client is only idle.
        boolean isPoll = (from != null || members != null) && timeout.compareTo(MAX_POLL) <= 0;
        if (isPoll) lock.runLocked(() -> unlistIfRepeated(receive, context, tag));
        // A message that matches just after the time is up wins, since the cancel is then too late.
        boolean found = receive.test(timeout) || !receive.cancel();
        if (isPoll) lock.runLocked(() -> noteProbe(from, context, tag, found));
        if (found) return Optional.of(new Message(claim, receive.await(), members, context));
        receive.abandon();
        if (Thread.currentThread().isInterrupted())
            throw new RequestException(RequestException.Kind.INTERRUPTED, -1, "the wait for a message was interrupted");
        return Optional.empty();
    }

    private Optional<ClaimedMessage> claimIfHere(
            @Nullable Channel from, @Nullable GroupMembers members, int context, long tag) {
        progress.pollForUser();
        lock.enterOpen();
        try {
            boolean found = receiver.peek(from, members, context, tag, Tags.maskFor(tag)) != null;
            noteProbe(from, context, tag, found);
            if (!found) return Optional.empty();
            Claim claim = new Claim();
            return Optional.of(
                    new Message(claim, post(claim, from, members, context, tag).await(), members, context));
        } finally {
            lock.exit();
        }
    }

    private void requireMayWait() {
        progress.requireMayBlock();
        progress.requireOutsideHandler();
    }

    // A loop of short waits never stalls, so tools would not see what it waits for.
    private void noteProbe(@Nullable Channel from, int context, long tag, boolean found) {
        if (!lock.isClosed())
            operations.old.noteProbe(from == null ? Messenger.ANY_SOURCE : from.number(), context, tag, found);
    }

    // The listed probe stands for it, and a request that is always young would make the rank seem busy.
    private void unlistIfRepeated(Operation receive, int context, long tag) {
        if (receive.isPending() && operations.old.listsProbe(receive.peer, context, tag)) operations.unlist(receive);
    }

    private Operation post(Claim claim, @Nullable Channel from, @Nullable GroupMembers members, int context, long tag) {
        lock.enterOpen();
        try {
            return receiver.post(receiver.begin(from, members, context, tag, Tags.maskFor(tag))
                    .buffer(claim));
        } finally {
            lock.exit();
        }
    }

    private final class Message implements ClaimedMessage {
        private final Claim claim;
        private final Status status;
        private final @Nullable GroupMembers members;
        private final int context;
        private boolean ended;

        Message(Claim claim, Status status, @Nullable GroupMembers members, int context) {
            this.claim = claim;
            this.status = status;
            this.members = members;
            this.context = context;
        }

        @Override
        public Status status() {
            return status;
        }

        @Override
        public Endpoint replyEndpoint() {
            return lock.locked(() -> endpoints.apply(claim.sender()));
        }

        @Override
        public Request receiveInto(MemorySegment buffer) {
            lock.requireWritable(buffer);
            if (buffer.byteSize() < status.length()) {
                throw new IllegalArgumentException("The message has " + status.length()
                        + " bytes, but the buffer holds only " + buffer.byteSize() + ".");
            }
            lock.enterOpen();
            try {
                requireUnended();
                Request receive = start(buffer);
                ended = true;
                return receive;
            } finally {
                lock.exit();
            }
        }

        private Request start(MemorySegment buffer) {
            byte[] data = claim.data();
            if (data != null) {
                MemorySegment.copy(data, 0, buffer, ValueLayout.JAVA_BYTE, 0, data.length);
                return operations.finished(Service.TAG, status.source(), status.tag(), data.length);
            }
            Operation receive = receiver.begin(claim.sender(), members, context, status.tag(), -1)
                    .buffer(buffer, 0, status.length());
            receiver.accept(claim, receive, status.length());
            return operations.guard(receive);
        }

        @Override
        public byte[] readAllBytes() {
            requireMayWait();
            byte[] data = claim.data();
            lock.runLocked(() -> {
                requireUnended();
                ended = data != null;
            });
            if (data != null) return data;
            if (status.length() > MAX_ARRAY_LENGTH) {
                throw new IllegalStateException(
                        "A message of " + status.length() + " bytes does not fit into an array. Call receiveInto.");
            }
            byte[] fetched = new byte[(int) status.length()];
            receiveInto(MemorySegment.ofArray(fetched)).await();
            return fetched;
        }

        private void requireUnended() {
            if (ended) throw new IllegalStateException("This message has been received or closed already.");
        }

        @Override
        public void close() {
            lock.runLocked(() -> {
                if (!ended && claim.data() == null) receiver.decline(claim);
                ended = true;
            });
        }

        @Override
        public String toString() {
            return status.toString();
        }
    }
}
