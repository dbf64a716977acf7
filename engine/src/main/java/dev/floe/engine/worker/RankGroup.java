package dev.floe.engine.worker;

import dev.floe.engine.api.ClaimedMessage;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Status;
import dev.floe.engine.collective.CollectiveChannel;
import dev.floe.engine.collective.CollectiveGroup;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.GroupMembers;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.RequestChain;
import dev.floe.engine.protocol.StatusCache;
import dev.floe.engine.protocol.tag.TagFastPath;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ranks of the job with a context of their own: the job itself, or a group that was split from it. */
public class RankGroup extends CollectiveGroup {
    private final LocalWorker worker;
    private final Tags tags;
    private final GroupMembers members;
    private final int rank;
    private final int context;
    private final StatusCache statuses;
    private final TagFastPath[] fastPaths;
    private final TagFastPath[] collectivePaths;
    private final CollectiveChannel wire = new GroupWire();

    /** The group of all ranks. */
    protected RankGroup(LocalWorker worker) {
        this(worker, GroupMembers.all(worker.jobSize), 0);
    }

    private RankGroup(LocalWorker worker, GroupMembers members, int context) {
        this.worker = worker;
        this.members = members;
        this.context = context;
        tags = worker.tags;
        rank = members.rankOf(worker.jobRank);
        statuses = worker.core.operations.statuses;
        fastPaths = new TagFastPath[members.size()];
        collectivePaths = new TagFastPath[members.size()];
    }

    @Override
    public final int rank() {
        return rank;
    }

    @Override
    public final int size() {
        return fastPaths.length;
    }

    // A thread-safe worker uses only a fast path's final fields, so threads may share the array without the lock.
    private TagFastPath fastPath(TagFastPath[] known, int peer, int pathContext) {
        TagFastPath fastPath = peer >= 0 && peer < known.length ? known[peer] : null;
        return fastPath != null ? fastPath : addFastPath(known, peer, pathContext);
    }

    private TagFastPath addFastPath(TagFastPath[] known, int peer, int pathContext) {
        if (peer < 0 || peer >= size()) {
            throw new IllegalArgumentException(
                    "There is no rank " + peer + ": the ranks are 0 to " + (size() - 1) + ".");
        }
        WorkerCore core = worker.core;
        core.lock.enterOpen();
        try {
            known[peer] = tags.fastPath(core.channels.rank(members.peerOf(peer)), pathContext, peer);
            return known[peer];
        } finally {
            core.lock.exit();
        }
    }

    private TagFastPath fastPath(int peer) {
        return fastPath(fastPaths, peer, context);
    }

    private Channel channel(int peer) {
        return fastPath(peer).channel;
    }

    private @Nullable Channel source(int source) {
        return source == ANY_SOURCE ? null : channel(source);
    }

    @Override
    public final void send(int peer, long tag, MemorySegment data) {
        tags.send(fastPath(peer), tag, data);
    }

    @Override
    public final void send(int peer, long tag, Payload data) {
        worker.core.progress.requireMayBlock();
        isend(peer, tag, data).await();
    }

    @Override
    public final Status receive(int source, long tag, Payload buffer) {
        worker.core.progress.requireMayBlock();
        return ireceive(source, tag, buffer).await();
    }

    @Override
    public final Request isend(int peer, long tag, MemorySegment data) {
        return tags.isend(fastPath(peer), tag, data);
    }

    @Override
    public final Request isend(int peer, long tag, Payload data) {
        return tags.send(channel(peer), context, Tags.checked(tag), data, false);
    }

    @Override
    public final Request issend(int peer, long tag, MemorySegment data) {
        return tags.sendSynchronously(channel(peer), context, Tags.checked(tag), data);
    }

    @Override
    public final Request issend(int peer, long tag, Payload data) {
        return tags.send(channel(peer), context, Tags.checked(tag), data, true);
    }

    @Override
    public final Status receive(int source, long tag, MemorySegment buffer) {
        return statuses.orMissed(receiveFound(source, tag, buffer));
    }

    // Apart, so that receive is short enough to be inlined also where it is not hot.
    private @Nullable Status receiveFound(int source, long tag, MemorySegment buffer) {
        return tags.receiveFound(source == ANY_SOURCE ? null : fastPath(source), members, context, tag, buffer);
    }

    @Override
    public final Request ireceive(int source, long tag, MemorySegment buffer) {
        if (source == ANY_SOURCE) return ireceive(source, tag, Tags.maskFor(tag), buffer);
        return tags.ireceive(fastPath(source), members, tag, buffer);
    }

    @Override
    public final Request ireceive(int source, long tag, Payload buffer) {
        return tags.receive(source(source), members, context, tag, buffer);
    }

    @Override
    public final Request ireceive(int source, long tag, long mask, MemorySegment buffer) {
        return tags.receive(source(source), members, context, tag, mask, buffer, 0, buffer.byteSize());
    }

    @Override
    public final Status probe(int source, long tag) {
        return tags.probe(source(source), members, context, tag).await();
    }

    @Override
    public final Optional<Status> tryProbe(int source, long tag) {
        return tags.tryProbe(source(source), members, context, tag);
    }

    @Override
    public final ClaimedMessage claim(int source, long tag) {
        return worker.claims.claim(source(source), members, context, tag);
    }

    @Override
    public final Optional<ClaimedMessage> tryClaim(int source, long tag, Duration timeout) {
        return worker.claims.tryClaim(source(source), members, context, tag, timeout);
    }

    @Override
    protected final CollectiveChannel wire() {
        return wire;
    }

    @Override
    protected final CollectiveGroup subgroup(int newContext, int[] ranks) {
        int[] peers = Arrays.stream(ranks).map(members::peerOf).toArray();
        return new RankGroup(worker, new GroupMembers(peers, worker.jobSize), newContext);
    }

    private final class GroupWire implements CollectiveChannel {
        private final long[] lastMatch = new long[2];

        private TagFastPath collectivePath(int peer) {
            return fastPath(collectivePaths, peer, context + 1);
        }

        @Override
        public Request send(int peer, long tag, MemorySegment data, long offset, long length) {
            return tags.send(collectivePath(peer), tag, data, offset, length, true);
        }

        @Override
        public Request startSend(int peer, long tag, MemorySegment data, long offset, long length) {
            return tags.send(collectivePath(peer), tag, data, offset, length, false);
        }

        @Override
        public Request chain(String name, List<RequestChain.Step> steps, Runnable release) {
            return RequestChain.start(worker.core.lock, worker.core.operations, name, steps, release);
        }

        @Override
        public void requireShared(MemorySegment buffer) {
            worker.core.lock.requireShared(buffer);
        }

        @Override
        public Request receive(int peer, long tag, long mask, MemorySegment buffer, long offset, long length) {
            return tags.receive(channel(peer), members, context + 1, tag, mask, buffer, offset, length);
        }

        @Override
        public long tryReceive(int peer, long tag, MemorySegment buffer, long offset, long length) {
            return collectivePath(peer).take(tag, buffer, offset, length, true);
        }

        @Override
        public long await(Request request) {
            if (!(request instanceof Operation operation)) return 0;
            return operation.awaitInto(lastMatch) ? lastMatch[1] : 0;
        }

        @Override
        public long matchedTag() {
            return lastMatch[0];
        }

        @Override
        public void abandon(Request request) {
            if (request instanceof Operation operation) operation.abandon();
        }

        @Override
        public int nextContext() {
            return worker.nextContext.get();
        }

        @Override
        public void useContext(int used) {
            worker.nextContext.accumulateAndGet(used + 2, Math::max);
        }

        @Override
        public int jobRank(int groupRank) {
            return members.peerOf(groupRank);
        }

        @Override
        public int context() {
            return context;
        }

        @Override
        public int workerId() {
            return worker.core.id;
        }
    }
}
