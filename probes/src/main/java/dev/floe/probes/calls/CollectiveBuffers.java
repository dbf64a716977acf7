package dev.floe.probes.calls;

import dev.floe.probes.calls.Buffer.Block;
import dev.floe.probes.calls.CallLogFormat.ListName;
import dev.floe.probes.calls.CallLogFormat.Trait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Works out what a rank sends and receives in a collective. Arguments that MPI ignores at that rank are left out. */
final class CollectiveBuffers {
    private final Operation operation;
    private final Call call;
    private final Communicator group;
    private final boolean isRoot;
    /** In an intercommunicator, the root's side only stands by. */
    private final boolean isLeaf;

    private CollectiveBuffers(Operation operation, Communicator group) {
        this.operation = operation;
        this.group = group;
        call = operation.call();
        int root = call.integer(Parameter.ROOT);
        isRoot = root == (group.isInter() ? call.handles().integer("MPI_ROOT") : group.ownIndex());
        isLeaf = !group.isInter() || root >= 0;
        if (call.site().has(Parameter.ROOT)) operation.peer = isRoot ? call.rank() : group.peer(root);
    }

    static void describe(Operation operation, Communicator group) {
        CallSite site = operation.call().site();
        if (site.has(Parameter.DATA) && site.has(Parameter.COMM)) new CollectiveBuffers(operation, group).describe();
    }

    private void describe() {
        CallSite site = call.site();
        String pattern = site.pattern();
        boolean mayBeInPlace = !group.isInter() && !site.is(Trait.NEIGHBORS) && (isRoot || !site.has(Parameter.ROOT));
        Parameter replaced = site.is(Trait.FROM_ROOT) ? Parameter.INTO : Parameter.DATA;
        operation.isInPlace = mayBeInPlace && call.handles().isInPlace(call.word(replaced));
        int sources = site.is(Trait.NEIGHBORS) ? call.values(ListName.SOURCES).length : group.peerCount();
        int targets = site.is(Trait.NEIGHBORS) ? call.values(ListName.TARGETS).length : group.peerCount();
        if (pattern.equals("bcast")) {
            if (isRoot) operation.sent = sent(1);
            else if (isLeaf) operation.received = sent(1);
        } else if (site.has(Parameter.OP)) {
            reduction(pattern);
        } else if (site.is(Trait.FROM_ROOT)) {
            if (isRoot) operation.sent = sent(targets);
            if (isLeaf && !operation.isInPlace) operation.received = received(1);
        } else {
            boolean gathers = pattern.contains("gather");
            if (sources > 0 && (isRoot || !site.is(Trait.TO_ROOT))) operation.received = received(sources);
            if (targets > 0 && isLeaf && !operation.isInPlace) operation.sent = sent(gathers ? 1 : targets);
        }
    }

    private void reduction(String pattern) {
        Datatype type = call.type(Parameter.TYPE);
        long own = call.count(Parameter.COUNT);
        long all = own;
        if (pattern.equals("reduce_scatter")) {
            long[] counts = call.values(Parameter.COUNTS);
            if (counts.length != group.localSize()) return;
            own = counts[group.localRank()];
            long least = Arrays.stream(counts).min().orElse(0);
            all = least < 0 ? least : Arrays.stream(counts).sum();
        } else if (pattern.equals("reduce_scatter_block") && own > 0) {
            all = Signature.product(own, group.localSize());
        }
        boolean receives = pattern.equals("exscan")
                ? group.ownIndex() > 0
                : isRoot || !call.site().is(Trait.TO_ROOT);
        if (isLeaf && !operation.isInPlace) operation.sent = Buffer.of(new Block(call.word(Parameter.DATA), all, type));
        if (receives || operation.isInPlace)
            operation.received = Buffer.of(new Block(call.word(Parameter.INTO), operation.isInPlace ? all : own, type));
    }

    private Buffer sent(int peers) {
        if (call.site().has(Parameter.COUNTS))
            return listed(Parameter.DATA, Parameter.COUNTS, Parameter.FROM, Parameter.TYPE, Parameter.TYPES);
        return inRow(call.data(), peers, ListName.TARGETS);
    }

    private Buffer received(int peers) {
        if (call.site().has(Parameter.ROOMS))
            return listed(Parameter.INTO, Parameter.ROOMS, Parameter.PLACES, Parameter.INTO_TYPE, Parameter.INTO_TYPES);
        return inRow(call.into(), peers, ListName.SOURCES);
    }

    /** The block of a neighbor that is MPI_PROC_NULL is not touched. A gather sends one block to all. */
    private Buffer inRow(Block first, int copies, ListName side) {
        long[] neighbors = call.values(side);
        if (Arrays.stream(neighbors).allMatch(rank -> rank >= 0)) return Buffer.inRow(first, copies);
        long stride = copies == 1 ? 0 : first.count() * first.type().extents().extent();
        return Buffer.listed(IntStream.range(0, neighbors.length)
                .mapToObj(i ->
                        new Block(first.address() + i * stride, neighbors[i] < 0 ? 0 : first.count(), first.type()))
                .toList());
    }

    private Buffer listed(
            Parameter base, Parameter countList, Parameter placeList, Parameter oneType, Parameter typeList) {
        long[] counts = call.values(countList);
        long[] places = call.values(placeList);
        long[] types = call.values(typeList);
        boolean typePerPeer = call.site().has(typeList);
        Datatype common = typePerPeer ? Datatype.UNKNOWN : call.type(oneType);
        long[] neighbors = call.values(base == Parameter.DATA ? ListName.TARGETS : ListName.SOURCES);
        List<Block> blocks = new ArrayList<>(counts.length);
        for (int i = 0; i < counts.length; i++) {
            Datatype type = i < types.length ? call.handles().type(types[i]) : common;
            if (i < neighbors.length && neighbors[i] < 0) counts[i] = 0;
            long unit = typePerPeer ? 1 : type.extents().extent();
            blocks.add(
                    new Block(i < places.length ? call.word(base) + places[i] * unit : Block.NOWHERE, counts[i], type));
        }
        return Buffer.listed(blocks);
    }
}
