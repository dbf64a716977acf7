package dev.floe.engine.collective;

import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import dev.floe.engine.protocol.RequestChain;
import dev.floe.engine.schema.CollectiveKind;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongSupplier;

/** A group's collectives on its real wire, for a caller that decides how each of their waits goes by. */
public final class SteppedCollectives implements AutoCloseable {
    private final Collectives collectives;

    /** Stands around a wait. */
    public interface Waiting {
        /** Returns what {@code end} gives, which it may call only once the request is done. */
        long await(Request request, LongSupplier end);
    }

    /** {@code threshold} is the size for each rank from which the bandwidth algorithms serve. */
    public SteppedCollectives(CollectiveGroup group, long threshold, Waiting waiting) {
        collectives = new Collectives(new SteppedWire(group.wire(), waiting), group.rank(), group.size(), threshold);
    }

    public void barrier() {
        collectives.barrier();
    }

    public void broadcast(int root, MemorySegment data) {
        collectives.broadcast(root, data);
    }

    public void reduce(int root, MemorySegment input, MemorySegment result, Reduction reduction) {
        collectives.reduce(root, input, result, reduction);
    }

    public void allreduce(MemorySegment input, MemorySegment result, Reduction reduction) {
        collectives.allreduce(input, result, reduction);
    }

    public Request ibarrier() {
        return collectives.ibarrier();
    }

    public Request ibroadcast(int root, MemorySegment data) {
        return collectives.ibroadcast(root, data);
    }

    public Request iallreduce(MemorySegment input, MemorySegment result, Reduction reduction) {
        return collectives.iallreduce(input, result, reduction);
    }

    public void gather(int root, MemorySegment part, MemorySegment all) {
        collectives.gather(root, part, all);
    }

    public void scatter(int root, MemorySegment all, MemorySegment part) {
        collectives.scatter(root, all, part);
    }

    public void allgather(MemorySegment part, MemorySegment all) {
        collectives.allgather(CollectiveKind.ALLGATHER, part, all);
    }

    public void allToAll(MemorySegment outgoing, MemorySegment incoming) {
        collectives.allToAll(outgoing, incoming);
    }

    @Override
    public void close() {
        collectives.release();
    }

    private record SteppedWire(CollectiveChannel real, Waiting waiting) implements CollectiveChannel {
        @Override
        public long await(Request request) {
            return waiting.await(request, () -> real.await(request));
        }

        @Override
        public Request send(int peer, long tag, MemorySegment data, long offset, long length) {
            return real.send(peer, tag, data, offset, length);
        }

        @Override
        public Request receive(int peer, long tag, long mask, MemorySegment buffer, long offset, long length) {
            return real.receive(peer, tag, mask, buffer, offset, length);
        }

        @Override
        public long tryReceive(int peer, long tag, MemorySegment buffer, long offset, long length) {
            return real.tryReceive(peer, tag, buffer, offset, length);
        }

        @Override
        public Request startSend(int peer, long tag, MemorySegment data, long offset, long length) {
            return real.startSend(peer, tag, data, offset, length);
        }

        @Override
        public Request chain(String name, List<RequestChain.Step> steps, Runnable release) {
            return real.chain(name, steps, release);
        }

        @Override
        public long matchedTag() {
            return real.matchedTag();
        }

        @Override
        public void abandon(Request request) {
            real.abandon(request);
        }

        @Override
        public int nextContext() {
            return real.nextContext();
        }

        @Override
        public void useContext(int context) {
            real.useContext(context);
        }

        @Override
        public int jobRank(int rank) {
            return real.jobRank(rank);
        }

        @Override
        public int context() {
            return real.context();
        }

        @Override
        public int workerId() {
            return real.workerId();
        }
    }
}
