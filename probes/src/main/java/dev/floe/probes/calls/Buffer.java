package dev.floe.probes.calls;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one side of a call sends or receives: one block, or in a collective a block for each peer. */
public final class Buffer {
    /** @param address {@link #NOWHERE} where the log has no displacements */
    public record Block(long address, long count, Datatype type) {
        public static final long NOWHERE = Long.MIN_VALUE;

        /** Negative if it is not known. */
        public long bytes() {
            if (count == 0) return 0;
            return count < 0 || type.extents().size() < 0
                    ? -1
                    : Signature.product(count, type.extents().size());
        }

        /** Gives {@code 4 x MPI_INT}. */
        @Override
        public String toString() {
            return count + " x " + type;
        }
    }

    private final List<Block> blocks;
    private final int copies;

    private Buffer(List<Block> blocks, int copies) {
        this.blocks = blocks;
        this.copies = copies;
    }

    /** The same block for every peer. */
    static Buffer of(Block block) {
        return inRow(block, 1);
    }

    /** Blocks like this one, one after another. */
    static Buffer inRow(Block first, int copies) {
        return new Buffer(List.of(first), copies);
    }

    static Buffer listed(List<Block> blocks) {
        return new Buffer(blocks, 0);
    }

    /** Whether all peers' blocks have the same count and type. */
    public boolean isUniform() {
        return copies > 0;
    }

    /** The block for a peer, as the program numbers them. Only its count and type mean something. */
    public @Nullable Block blockFor(int peer) {
        if (isUniform()) return blocks.getFirst();
        return peer < blocks.size() ? blocks.get(peer) : null;
    }

    /** All the memory that it covers. */
    public List<Block> blocks() {
        Block first = copies > 1 ? blocks.getFirst() : null;
        return first == null || first.count < 0
                ? blocks
                : List.of(new Block(first.address, Signature.product(first.count, copies), first.type));
    }

    /** Negative if it is not known. */
    public long bytes() {
        long sum = 0;
        for (Block block : blocks()) {
            if (block.bytes() < 0) return -1;
            sum += block.bytes();
        }
        return sum;
    }
}
