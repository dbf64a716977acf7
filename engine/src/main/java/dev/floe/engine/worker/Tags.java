package dev.floe.engine.worker;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.CompletedRequest;
import dev.floe.engine.protocol.GroupMembers;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.WorkerLock;
import dev.floe.engine.protocol.tag.TagFastPath;
import dev.floe.engine.protocol.tag.TagReceiver;
import dev.floe.engine.protocol.tag.TagSender;
import dev.floe.engine.protocol.tag.UnexpectedMessage;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The entry points of tagged messages: they check the arguments and take the lock. */
final class Tags {
    final TagReceiver receiver;
    private final TagSender sender;
    private final WorkerLock lock;
    private final Operations operations;
    private final Progress progress;

    Tags(WorkerLock lock, Operations operations, Progress progress, TagSender sender, TagReceiver receiver) {
        this.lock = lock;
        this.operations = operations;
        this.progress = progress;
        this.sender = sender;
        this.receiver = receiver;
    }

    /** For one peer and context. {@code source} is what statuses call the peer. */
    TagFastPath fastPath(Channel channel, int context, int source) {
        return new TagFastPath(operations, progress, receiver, channel, context, source);
    }

    static long maskFor(long tag) {
        return tag == Messenger.ANY_TAG ? 0 : -1;
    }

    static long checked(long tag) {
        if (tag == Messenger.ANY_TAG)
            throw new IllegalArgumentException("A send needs a tag of its own; -1 is ANY_TAG.");
        return tag;
    }

    void send(TagFastPath fastPath, long tag, MemorySegment data) {
        progress.requireMayBlock();
        send(fastPath, checked(tag), data, 0, data.byteSize(), true).await();
    }

    Request isend(TagFastPath fastPath, long tag, MemorySegment data) {
        return send(fastPath, checked(tag), data, 0, data.byteSize(), false);
    }

    Request send(TagFastPath fastPath, long tag, MemorySegment data, long offset, long length, boolean blocking) {
        lock.checkThread();
        if (fastPath.write(tag, data, offset, length)) return CompletedRequest.REQUEST;
        return send(fastPath.channel, fastPath.context, tag, data, offset, length, blocking);
    }

    /** Receives from any source if there is no fast path. Gives what {@link dev.floe.engine.protocol.StatusCache#find} does. */
    @Nullable
    Status receiveFound(
            @Nullable TagFastPath fastPath,
            @Nullable GroupMembers members,
            int context,
            long tag,
            MemorySegment buffer) {
        lock.checkThread();
        progress.requireMayBlock();
        long capacity = buffer.byteSize();
        long length = fastPath == null ? -1 : fastPath.take(tag, buffer, 0, capacity, true);
        if (fastPath != null && length >= 0) return operations.statuses.find(fastPath.source, tag, length);
        return receive(
                        fastPath == null ? null : fastPath.channel,
                        members,
                        context,
                        tag,
                        maskFor(tag),
                        buffer,
                        0,
                        capacity)
                .awaitFound();
    }

    Request ireceive(TagFastPath fastPath, @Nullable GroupMembers members, long tag, MemorySegment buffer) {
        lock.checkThread();
        if (fastPath.expectsSend()) return post(fastPath, members, tag, buffer);
        CompletedRequest received = fastPath.takeAlike(tag, buffer);
        return received != null ? received : takeOrPost(fastPath, members, tag, buffer);
    }

    private Request takeOrPost(TagFastPath fastPath, @Nullable GroupMembers members, long tag, MemorySegment buffer) {
        long length = fastPath.take(tag, buffer, 0, buffer.byteSize(), false);
        return length >= 0 ? fastPath.received(tag, length) : post(fastPath, members, tag, buffer);
    }

    private Request post(TagFastPath fastPath, @Nullable GroupMembers members, long tag, MemorySegment buffer) {
        Operation receive =
                receive(fastPath.channel, members, fastPath.context, tag, maskFor(tag), buffer, 0, buffer.byteSize());
        if (tag != Messenger.ANY_TAG && !lock.isThreadSafe()) receive.fastPath = fastPath;
        return receive;
    }

    private Request send(
            Channel to, int context, long tag, MemorySegment data, long offset, long length, boolean blocking) {
        lock.requireShared(data);
        lock.enterOpen();
        try {
            Request send = sender.send(to, context, tag, data, offset, length, blocking);
            return blocking ? send : operations.guard(send, Service.TAG);
        } finally {
            lock.exit();
        }
    }

    Request sendSynchronously(Channel to, int context, long tag, MemorySegment data) {
        lock.requireShared(data);
        lock.enterOpen();
        try {
            return operations.guard(
                    sender.submit(sender.begin(to, context, tag).buffer(data, 0, data.byteSize()), to, true));
        } finally {
            lock.exit();
        }
    }

    Request send(Channel to, int context, long tag, Payload data, boolean synchronous) {
        Payload adopted = operations.adopt(data, true);
        lock.enterOpen();
        try {
            return operations.guard(sender.submit(sender.begin(to, context, tag).buffer(adopted), to, synchronous));
        } finally {
            lock.exit();
        }
    }

    Operation receive(
            @Nullable Channel from,
            @Nullable GroupMembers members,
            int context,
            long tag,
            long mask,
            MemorySegment buffer,
            long offset,
            long length) {
        lock.requireWritable(buffer);
        lock.enterOpen();
        try {
            Operation receive =
                    receiver.begin(from, members, context, tag, mask).buffer(buffer, offset, length);
            operations.guard(receiver.post(receive));
            return receive;
        } finally {
            lock.exit();
        }
    }

    Request receive(@Nullable Channel from, @Nullable GroupMembers members, int context, long tag, Payload buffer) {
        if (buffer.isReadOnly()) throw new IllegalArgumentException("The buffer to receive into is read-only.");
        Payload adopted = operations.adopt(buffer, false);
        lock.enterOpen();
        try {
            return operations.guard(receiver.post(
                    receiver.begin(from, members, context, tag, maskFor(tag)).buffer(adopted)));
        } finally {
            lock.exit();
        }
    }

    Request probe(@Nullable Channel from, GroupMembers members, int context, long tag) {
        progress.requireMayBlock();
        lock.enterOpen();
        try {
            return receiver.probe(receiver.begin(from, members, context, tag, maskFor(tag)));
        } finally {
            lock.exit();
        }
    }

    Optional<Status> tryProbe(@Nullable Channel from, GroupMembers members, int context, long tag) {
        progress.pollForUser();
        lock.enterOpen();
        try {
            UnexpectedMessage message = receiver.peek(from, members, context, tag, maskFor(tag));
            operations.old.noteProbe(
                    from == null ? Messenger.ANY_SOURCE : from.number(), context, tag, message != null);
            if (message == null) return Optional.empty();
            return Optional.of(operations.statuses.orMissed(
                    operations.statuses.find(members.rankOf(message.peer), message.tag, message.length)));
        } finally {
            lock.exit();
        }
    }
}
