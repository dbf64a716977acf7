package dev.floe.engine.worker;

import dev.floe.engine.api.ByteStream;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.protocol.CompletedRequest;
import dev.floe.engine.protocol.am.MessageFastPath;
import dev.floe.engine.protocol.tag.TagFastPath;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The public face of a channel. */
final class PeerEndpoint implements Endpoint {
    private final LocalWorker worker;
    private final Core core;
    private final Channel channel;
    private final TagFastPath lane;
    private final MessageFastPath messageLane;
    private @Nullable ByteStream stream;

    PeerEndpoint(LocalWorker worker, Channel channel) {
        this.worker = worker;
        this.channel = channel;
        core = worker.core;
        lane = worker.tags.receiver.lane(channel, 0, channel.number());
        messageLane = worker.messageSender.lane(channel);
    }

    @Override
    public int id() {
        return channel.number();
    }

    @Override
    public String transport() {
        return core.locked(() -> {
            channel.open();
            return channel.transport();
        });
    }

    @Override
    public boolean isOpen() {
        return core.locked(() -> channel.endKind() == null);
    }

    @Override
    public void send(long tag, MemorySegment data) {
        worker.tags.send(lane, tag, data);
    }

    @Override
    public Request isend(long tag, MemorySegment data) {
        return worker.tags.isend(lane, tag, data);
    }

    @Override
    public Request isend(long tag, Payload data) {
        return worker.tags.send(channel, 0, Tags.checked(tag), data, false);
    }

    @Override
    public Request issend(long tag, MemorySegment data) {
        return worker.tags.sendSynchronously(channel, 0, Tags.checked(tag), data);
    }

    @Override
    public Status receive(long tag, MemorySegment buffer) {
        return core.statuses.orMissed(worker.tags.receiveFound(lane, null, 0, tag, buffer));
    }

    @Override
    public Request ireceive(long tag, MemorySegment buffer) {
        return worker.tags.ireceive(lane, null, tag, buffer);
    }

    @Override
    public Request ireceive(long tag, Payload buffer) {
        return worker.tags.receive(channel, null, 0, tag, buffer);
    }

    @Override
    public void sendMessage(int id, MemorySegment header, MemorySegment payload) {
        startMessage(id, header, payload, true).await();
    }

    @Override
    public Request isendMessage(int id, MemorySegment header, MemorySegment payload) {
        return startMessage(id, header, payload, false);
    }

    private Request startMessage(int id, MemorySegment header, MemorySegment payload, boolean blocking) {
        if (header.byteSize() == 0 && messageLane.write(id, payload)) return CompletedRequest.REQUEST;
        core.requireShared(payload);
        core.enterOpen();
        try {
            Request send = worker.messageSender.send(channel, id, header, payload, blocking);
            return blocking ? send : core.operations.guard(send, Service.ACTIVE_MESSAGE);
        } finally {
            core.exit();
        }
    }

    @Override
    public Request isendMessage(int id, MemorySegment header, Payload payload) {
        Payload adopted = core.adopt(payload, true);
        core.enterOpen();
        try {
            return core.operations.guard(worker.messageSender.send(channel, id, header, adopted));
        } finally {
            core.exit();
        }
    }

    @Override
    public ByteStream stream() {
        return core.locked(() -> {
            if (stream == null) stream = new EndpointStream(core, channel, worker.streams.of(channel));
            return stream;
        });
    }

    @Override
    public RemoteRegion unpack(byte[] key) {
        return worker.remoteMemory.unpack(channel, key);
    }

    @Override
    public void fence() {
        worker.flush(List.of(channel), request -> request.service.isRemoteMemory(), Deadline.NEVER);
    }

    @Override
    public void flush(Duration timeout) {
        worker.flush(List.of(channel), _ -> true, Deadline.after(timeout));
    }

    @Override
    public void close(Duration timeout) {
        List<String> undelivered = finish(timeout);
        if (!undelivered.isEmpty()) throw CloseReport.timeout("closing " + channel.label(), undelivered);
    }

    @Override
    public void close() {
        CloseReport.warnOfUndelivered(finish(WorkerVariables.CLOSE_TIMEOUT.get()));
    }

    private List<String> finish(Duration timeout) {
        core.runLocked(() -> core.channels.giveUp(channel));
        if (!isOpen()) return List.of();
        // A handler cannot wait: it gets as far as one attempt does.
        Deadline deadline = Deadline.after(core.locked(core.progress::isPolling) ? Duration.ZERO : timeout);
        if (worker.inJob && channel.isRank()) return flushForJob(deadline);
        List<String> undelivered = worker.drain.finish(List.of(channel), deadline, true);
        core.runLocked(() -> channel.end(RequestException.Kind.CLOSED, channel.label() + " was closed on this side"));
        return undelivered;
    }

    // The job and its groups use the same channel, so it ends only with the job. A reader still sees its stream end.
    private List<String> flushForJob(Deadline deadline) {
        core.runLocked(() -> {
            if (stream != null) stream.shutdownOutput();
        });
        return worker.drain.flush(List.of(channel), _ -> true, deadline);
    }

    @Override
    public String toString() {
        return channel.label();
    }
}
