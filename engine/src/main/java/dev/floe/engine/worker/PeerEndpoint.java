package dev.floe.engine.worker;

import dev.floe.engine.api.ByteStream;
import dev.floe.engine.api.ClaimedMessage;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.CompletedRequest;
import dev.floe.engine.protocol.am.MessageFastPath;
import dev.floe.engine.protocol.tag.TagFastPath;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The public face of a channel. */
final class PeerEndpoint implements Endpoint {
    private final LocalWorker worker;
    private final WorkerCore core;
    private final Channel channel;
    private final TagFastPath fastPath;
    private final MessageFastPath messagePath;
    private final Watchers<RequestException> closeWatchers;
    private final Watchers<@Nullable Void> roomWatchers;
    private @Nullable ByteStream stream;

    @Nullable
    InetSocketAddress remoteAddress;

    PeerEndpoint(LocalWorker worker, Channel channel) {
        this.worker = worker;
        this.channel = channel;
        core = worker.core;
        fastPath = worker.tags.fastPath(channel, 0, channel.number());
        messagePath = worker.messageSender.fastPath(channel);
        closeWatchers = new Watchers<>(core.operations);
        roomWatchers = new Watchers<>(core.operations);
        channel.backlog.onRoom(() -> roomWatchers.announce(future -> future.complete(null)));
    }

    @Override
    public int id() {
        return channel.number();
    }

    @Override
    public String transport() {
        return core.lock.locked(() -> {
            channel.open();
            return channel.transport();
        });
    }

    @Override
    public boolean isOpen() {
        return core.lock.locked(() -> channel.endKind() == null);
    }

    @Override
    public Optional<InetSocketAddress> remoteAddress() {
        return Optional.ofNullable(remoteAddress);
    }

    @Override
    public CompletableFuture<RequestException> onClose() {
        return core.lock.locked(() -> {
            // Only a peer that has a link is seen to go.
            return channel.open() ? closeWatchers.add() : CompletableFuture.completedFuture(causeOfEnd());
        });
    }

    @Override
    public boolean isWritable() {
        core.lock.enter();
        try {
            return channel.endKind() == null && !channel.backlog.isFull();
        } finally {
            core.lock.exit();
        }
    }

    @Override
    public CompletableFuture<@Nullable Void> onWritable() {
        return core.lock.locked(() -> {
            if (channel.endKind() != null) return CompletableFuture.failedFuture(causeOfEnd());
            return channel.backlog.isFull() ? roomWatchers.add() : CompletableFuture.completedFuture(null);
        });
    }

    void announceEnd() {
        closeWatchers.announce(future -> future.complete(causeOfEnd()));
        roomWatchers.announce(future -> future.completeExceptionally(causeOfEnd()));
    }

    private RequestException causeOfEnd() {
        return new RequestException(Objects.requireNonNull(channel.endKind()), id(), channel.endReason());
    }

    @Override
    public void send(long tag, MemorySegment data) {
        worker.tags.send(fastPath, tag, data);
    }

    @Override
    public Request isend(long tag, MemorySegment data) {
        return worker.tags.isend(fastPath, tag, data);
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
        return core.operations.statuses.orMissed(worker.tags.receiveFound(fastPath, null, 0, tag, buffer));
    }

    @Override
    public Request ireceive(long tag, MemorySegment buffer) {
        return worker.tags.ireceive(fastPath, null, tag, buffer);
    }

    @Override
    public Request ireceive(long tag, Payload buffer) {
        return worker.tags.receive(channel, null, 0, tag, buffer);
    }

    @Override
    public ClaimedMessage claim(long tag) {
        return worker.claims.claim(channel, null, 0, tag);
    }

    @Override
    public Optional<ClaimedMessage> tryClaim(long tag, Duration timeout) {
        return worker.claims.tryClaim(channel, null, 0, tag, timeout);
    }

    @Override
    public void sendMessage(int id, MemorySegment header, MemorySegment payload) {
        core.progress.requireMayBlock();
        startMessage(id, header, payload, true).await();
    }

    @Override
    public Request isendMessage(int id, MemorySegment header, MemorySegment payload) {
        return startMessage(id, header, payload, false);
    }

    private Request startMessage(int id, MemorySegment header, MemorySegment payload, boolean blocking) {
        core.lock.checkThread();
        if (header.byteSize() == 0 && messagePath.write(id, payload)) return CompletedRequest.REQUEST;
        core.lock.requireShared(payload);
        core.lock.enterOpen();
        try {
            Request send = worker.messageSender.send(channel, id, header, payload, blocking);
            return blocking ? send : core.operations.guard(send, Service.ACTIVE_MESSAGE);
        } finally {
            core.lock.exit();
        }
    }

    @Override
    public Request isendMessage(int id, MemorySegment header, Payload payload) {
        Payload adopted = core.operations.adopt(payload, true);
        core.lock.enterOpen();
        try {
            return core.operations.guard(worker.messageSender.send(channel, id, header, adopted));
        } finally {
            core.lock.exit();
        }
    }

    @Override
    public ByteStream stream() {
        return core.lock.locked(() -> {
            if (stream == null)
                stream = new EndpointStream(
                        core.lock, core.operations, core.progress, channel, worker.streams.of(channel));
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
        CloseReport.warnOfUndelivered(finish(core.variables().get(WorkerVariables.CLOSE_TIMEOUT)));
    }

    private List<String> finish(Duration timeout) {
        core.lock.runLocked(() -> core.channels.giveUp(channel));
        if (!isOpen()) return List.of();
        // A handler cannot wait: it gets as far as one attempt does.
        Deadline deadline = Deadline.after(core.lock.locked(core.progress::isPolling) ? Duration.ZERO : timeout);
        if (worker.inJob && channel.isRank()) return flushForJob(deadline);
        List<String> undelivered = worker.flusher.finish(List.of(channel), deadline, true);
        core.lock.runLocked(
                () -> channel.end(RequestException.Kind.CLOSED, channel.label() + " was closed on this side"));
        return undelivered;
    }

    // The job and its groups use the same channel, so it ends only with the job. A reader still sees its stream end.
    private List<String> flushForJob(Deadline deadline) {
        core.lock.runLocked(() -> {
            if (stream != null) stream.shutdownOutput();
        });
        return worker.flusher.flush(List.of(channel), _ -> true, deadline);
    }

    @Override
    public String toString() {
        return channel.label();
    }
}
