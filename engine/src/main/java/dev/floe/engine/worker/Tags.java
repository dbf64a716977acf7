package dev.floe.engine.worker;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.protocol.CompletedRequest;
import dev.floe.engine.protocol.GroupMembers;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.tag.TagFastPath;
import dev.floe.engine.protocol.tag.TagReceiver;
import dev.floe.engine.protocol.tag.TagSender;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The entry points of tagged messages: they check the arguments and take the lock. */
final class Tags {
    final TagReceiver receiver;
    private final TagSender sender;
    private final Core core;

    Tags(Core core, int jobSize) {
        this.core = core;
        receiver = new TagReceiver(core, jobSize);
        sender = new TagSender(core, receiver);
    }

    static long maskFor(long tag) {
        return tag == Messenger.ANY_TAG ? 0 : -1;
    }

    static long checked(long tag) {
        if (tag == Messenger.ANY_TAG)
            throw new IllegalArgumentException("A send needs a tag of its own; -1 is ANY_TAG.");
        return tag;
    }

    void send(TagFastPath lane, long tag, MemorySegment data) {
        send(lane, checked(tag), data, 0, data.byteSize(), true).await();
    }

    Request isend(TagFastPath lane, long tag, MemorySegment data) {
        return send(lane, checked(tag), data, 0, data.byteSize(), false);
    }

    Request send(TagFastPath lane, long tag, MemorySegment data, long offset, long length, boolean blocking) {
        if (lane.write(tag, data, offset, length)) return CompletedRequest.REQUEST;
        return send(lane.channel, lane.context, tag, data, offset, length, blocking);
    }

    /** Receives from any source if there is no lane. Gives what {@link Statuses#find} does. */
    @Nullable
    Status receiveFound(
            @Nullable TagFastPath lane, @Nullable GroupMembers members, int context, long tag, MemorySegment buffer) {
        long capacity = buffer.byteSize();
        long length = lane == null ? -1 : lane.take(tag, buffer, 0, capacity, true);
        if (lane != null && length >= 0) return core.statuses.find(lane.source, tag, length);
        return receive(lane == null ? null : lane.channel, members, context, tag, maskFor(tag), buffer, 0, capacity)
                .awaitFound();
    }

    Request ireceive(TagFastPath lane, @Nullable GroupMembers members, long tag, MemorySegment buffer) {
        CompletedRequest received = lane.takeTiny(tag, buffer);
        return received != null ? received : takeOrPost(lane, members, tag, buffer);
    }

    private Request takeOrPost(TagFastPath lane, @Nullable GroupMembers members, long tag, MemorySegment buffer) {
        long length = lane.take(tag, buffer, 0, buffer.byteSize(), false);
        if (length >= 0) return lane.received(tag, length);
        return receive(lane.channel, members, lane.context, tag, maskFor(tag), buffer, 0, buffer.byteSize());
    }

    private Request send(
            Channel to, int context, long tag, MemorySegment data, long offset, long length, boolean blocking) {
        core.requireShared(data);
        core.enterOpen();
        try {
            Request send = sender.send(to, context, tag, data, offset, length, blocking);
            return blocking ? send : core.operations.guard(send, Service.TAG);
        } finally {
            core.exit();
        }
    }

    Request sendSynchronously(Channel to, int context, long tag, MemorySegment data) {
        core.requireShared(data);
        core.enterOpen();
        try {
            return core.operations.guard(
                    sender.submit(sender.begin(to, context, tag).buffer(data, 0, data.byteSize()), to, true));
        } finally {
            core.exit();
        }
    }

    Request send(Channel to, int context, long tag, Payload data, boolean synchronous) {
        Payload adopted = core.adopt(data, true);
        core.enterOpen();
        try {
            return core.operations.guard(
                    sender.submit(sender.begin(to, context, tag).buffer(adopted), to, synchronous));
        } finally {
            core.exit();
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
        core.requireWritable(buffer);
        core.enterOpen();
        try {
            Operation receive =
                    receiver.begin(from, members, context, tag, mask).buffer(buffer, offset, length);
            core.operations.guard(receiver.post(receive));
            return receive;
        } finally {
            core.exit();
        }
    }

    Request receive(@Nullable Channel from, @Nullable GroupMembers members, int context, long tag, Payload buffer) {
        if (buffer.isReadOnly()) throw new IllegalArgumentException("The buffer to receive into is read-only.");
        Payload adopted = core.adopt(buffer, false);
        core.enterOpen();
        try {
            return core.operations.guard(receiver.post(
                    receiver.begin(from, members, context, tag, maskFor(tag)).buffer(adopted)));
        } finally {
            core.exit();
        }
    }

    Request probe(@Nullable Channel from, GroupMembers members, int context, long tag) {
        core.enterOpen();
        try {
            return receiver.probe(receiver.begin(from, members, context, tag, maskFor(tag)));
        } finally {
            core.exit();
        }
    }

    Optional<Status> tryProbe(@Nullable Channel from, GroupMembers members, int context, long tag) {
        core.progress.pollForUser();
        core.enterOpen();
        try {
            Operation message = receiver.peek(from, members, context, tag, maskFor(tag));
            if (message == null) return Optional.empty();
            return Optional.of(core.statuses.orMissed(
                    core.statuses.find(members.rankOf(message.peer), message.tag, message.length)));
        } finally {
            core.exit();
        }
    }
}
