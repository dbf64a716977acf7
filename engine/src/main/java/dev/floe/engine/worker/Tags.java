package dev.floe.engine.worker;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.protocol.Done;
import dev.floe.engine.protocol.Members;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.tag.TagLane;
import dev.floe.engine.protocol.tag.TagReceiver;
import dev.floe.engine.protocol.tag.TagSender;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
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

    Request send(TagLane lane, long tag, MemorySegment data, long offset, long length, boolean blocking) {
        if (lane.write(tag, data, offset, length)) return Done.REQUEST;
        return send(lane.channel, lane.context, tag, data, offset, length, blocking);
    }

    private Request send(
            Channel to, int context, long tag, MemorySegment data, long offset, long length, boolean blocking) {
        core.requireShared(data);
        core.enterOpen();
        try {
            Request send = sender.send(to, context, tag, data, offset, length, blocking);
            return blocking ? send : core.operations.guard(send);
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
        Objects.requireNonNull(data);
        core.enterOpen();
        try {
            return core.operations.guard(
                    sender.submit(sender.begin(to, context, tag).buffer(data), to, synchronous));
        } finally {
            core.exit();
        }
    }

    Request receive(
            @Nullable Channel from,
            @Nullable Members members,
            int context,
            long tag,
            long mask,
            MemorySegment buffer,
            long offset,
            long length) {
        core.requireWritable(buffer);
        core.enterOpen();
        try {
            return core.operations.guard(receiver.post(
                    receiver.begin(from, members, context, tag, mask).buffer(buffer, offset, length)));
        } finally {
            core.exit();
        }
    }

    Request receive(@Nullable Channel from, @Nullable Members members, int context, long tag, Payload buffer) {
        if (buffer.isReadOnly()) throw new IllegalArgumentException("The buffer to receive into is read-only.");
        core.enterOpen();
        try {
            return core.operations.guard(receiver.post(
                    receiver.begin(from, members, context, tag, maskFor(tag)).buffer(buffer)));
        } finally {
            core.exit();
        }
    }

    Request probe(@Nullable Channel from, Members members, int context, long tag) {
        core.enterOpen();
        try {
            return receiver.probe(receiver.begin(from, members, context, tag, maskFor(tag)));
        } finally {
            core.exit();
        }
    }

    Optional<Status> tryProbe(@Nullable Channel from, Members members, int context, long tag) {
        core.progress.pollForUser();
        core.enterOpen();
        try {
            Operation message = receiver.peek(from, context, tag, maskFor(tag));
            if (message == null) return Optional.empty();
            return Optional.of(core.operations.status(members.rankOf(message.peer), message.tag, message.length));
        } finally {
            core.exit();
        }
    }
}
