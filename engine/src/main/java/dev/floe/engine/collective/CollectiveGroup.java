package dev.floe.engine.collective;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.Group;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import dev.floe.engine.schema.CollectiveKind;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A group's collectives and its life, over the messaging that a subclass provides. */
public abstract class CollectiveGroup implements Group {
    private static final int COLOR = 0;
    private static final int KEY = 1;
    private static final int CONTEXT = 2;
    private static final int BID_INTS = 3;

    // The open groups that were split from the job, shared by all of them.
    private Set<CollectiveGroup> family = ConcurrentHashMap.newKeySet();
    private long threshold;
    private @Nullable Collectives collectives;
    private boolean closed;

    protected CollectiveGroup() {}

    protected abstract CollectiveChannel wire();

    /** Makes the group of these ranks of this group, in this order, whose own messages have this even context. */
    protected abstract CollectiveGroup subgroup(int context, int[] members);

    /**
     * Selects the algorithms and lists the group in the state file. The first collective does so if nobody has.
     *
     * @throws dev.floe.engine.api.ConfigurationException if the selection is wrong
     */
    public final void open() {
        collectives();
    }

    private Collectives collectives() {
        Collectives open = collectives;
        if (open != null) return open;
        if (closed) throw new IllegalStateException("The group is closed, so it can run no collective.");
        return open(AlgorithmSelector.selectThreshold());
    }

    private Collectives open(long selectedThreshold) {
        threshold = selectedThreshold;
        collectives = new Collectives(wire(), rank(), size(), threshold);
        return collectives;
    }

    @Override
    public void barrier() {
        collectives().barrier();
    }

    @Override
    public void broadcast(int root, MemorySegment data) {
        collectives().broadcast(root, data);
    }

    @Override
    public void reduce(int root, MemorySegment input, MemorySegment result, Reduction reduction) {
        collectives().reduce(root, input, result, reduction);
    }

    @Override
    public void allreduce(MemorySegment input, MemorySegment result, Reduction reduction) {
        collectives().allreduce(input, result, reduction);
    }

    @Override
    public Request ibarrier() {
        return collectives().ibarrier();
    }

    @Override
    public Request ibroadcast(int root, MemorySegment data) {
        return collectives().ibroadcast(root, data);
    }

    @Override
    public Request iallreduce(MemorySegment input, MemorySegment result, Reduction reduction) {
        return collectives().iallreduce(input, result, reduction);
    }

    @Override
    public void scan(MemorySegment input, MemorySegment result, Reduction reduction) {
        collectives().scan(input, result, reduction);
    }

    @Override
    public void reduceScatter(MemorySegment input, MemorySegment result, Reduction reduction) {
        collectives().reduceScatter(input, result, reduction);
    }

    @Override
    public void gather(int root, MemorySegment part, MemorySegment all) {
        collectives().gather(root, part, all);
    }

    @Override
    public void gather(int root, MemorySegment part, List<MemorySegment> all) {
        collectives().gather(root, part, all);
    }

    @Override
    public void scatter(int root, MemorySegment all, MemorySegment part) {
        collectives().scatter(root, all, part);
    }

    @Override
    public void scatter(int root, List<MemorySegment> all, MemorySegment part) {
        collectives().scatter(root, all, part);
    }

    @Override
    public void allgather(MemorySegment part, MemorySegment all) {
        collectives().allgather(CollectiveKind.ALLGATHER, part, all);
    }

    @Override
    public void allgather(MemorySegment part, List<MemorySegment> all) {
        collectives().allgather(part, all);
    }

    @Override
    public void allToAll(MemorySegment outgoing, MemorySegment incoming) {
        collectives().allToAll(outgoing, incoming);
    }

    @Override
    public void allToAll(List<MemorySegment> outgoing, List<MemorySegment> incoming) {
        collectives().allToAll(outgoing, incoming);
    }

    @Override
    public Group split(int color, int key) {
        int[] mine = {color, key, wire().nextContext()};
        int[] bids = new int[BID_INTS * size()];
        collectives().allgather(CollectiveKind.SPLIT, MemorySegment.ofArray(mine), MemorySegment.ofArray(bids));
        int context = 0;
        for (int rank = 0; rank < size(); rank++) context = Math.max(context, bids[BID_INTS * rank + CONTEXT]);
        if (context >= CollectiveChannel.CONTEXT_LIMIT) {
            throw new FloeException("The job has used up its " + (CollectiveChannel.CONTEXT_LIMIT / 2 - 1)
                    + " splits. Keep groups and use them again.");
        }
        wire().useContext(context);
        int[] members = IntStream.range(0, size())
                .filter(rank -> bids[BID_INTS * rank + COLOR] == color)
                .boxed()
                .sorted(Comparator.comparingInt(rank -> bids[BID_INTS * rank + KEY]))
                .mapToInt(Integer::intValue)
                .toArray();
        CollectiveGroup group = subgroup(context, members);
        group.family = family;
        group.open(threshold);
        family.add(group);
        return group;
    }

    @Override
    public void close() {
        free();
    }

    /** Closes this group and every other that was split from the job. */
    public final void release() {
        free();
        for (CollectiveGroup group : family) group.free();
    }

    private synchronized void free() {
        closed = true;
        family.remove(this);
        if (collectives != null) collectives.release();
        collectives = null;
    }
}
