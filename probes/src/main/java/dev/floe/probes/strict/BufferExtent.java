package dev.floe.probes.strict;

import dev.floe.probes.calls.Buffer.Block;
import dev.floe.probes.calls.Datatype;
import dev.floe.probes.calls.Signature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bytes that a buffer covers. Interleaved types have the same bounds, so their ranges are listed when needed. */
final class BufferExtent {
    /** A buffer with more separate ranges is not judged. */
    private static final int MAX_RANGES = 1 << 16;

    private static final int MAX_REMEMBERED = 32;

    /** Ranges in the order in which they were added, with those that follow each other joined. */
    private static final class Ranges {
        long[] starts = new long[4];
        long[] ends = new long[4];
        int count;
        int steps;

        /** Gives false when there are too many. */
        boolean add(long start, long bytes) {
            if (bytes <= 0) return true;
            if (count == 0 || ends[count - 1] != start) {
                if (count == MAX_RANGES) return false;
                if (count == starts.length) {
                    starts = Arrays.copyOf(starts, count * 2);
                    ends = Arrays.copyOf(ends, count * 2);
                }
                starts[count++] = start;
            }
            ends[count - 1] = start + bytes;
            return true;
        }

        boolean add(long address, long elements, Datatype type) {
            Datatype.Extents extents = type.extents();
            if (!type.hasLayout()) return false;
            if (elements <= 0 || extents.size() == 0) return true;
            if (isDense(type)) return add(address + extents.first(), Signature.product(elements, extents.size()));
            for (long i = 0; i < elements; i++) {
                long origin = address + i * extents.extent();
                if (++steps > 8 * MAX_RANGES || (type.isNamed() && !add(origin, extents.size()))) return false;
                for (Datatype.Piece piece : type.pieces()) {
                    for (long block = 0; block < piece.blocks(); block++) {
                        if (++steps > 8 * MAX_RANGES
                                || !add(origin + piece.offset() + block * piece.stride(), piece.length(), piece.type()))
                            return false;
                    }
                }
            }
            return true;
        }
    }

    final long low;
    final long high;
    private final List<Block> blocks;
    private final boolean isDense;
    private final List<BufferExtent> apart = new ArrayList<>(0);
    private @Nullable Ranges ranges;

    /** Empty where nothing is known. */
    BufferExtent(List<Block> blocks) {
        this.blocks = blocks;
        long first = Long.MAX_VALUE;
        long last = Long.MIN_VALUE;
        for (Block block : blocks) {
            if (!counts(block)) continue;
            Datatype.Extents extents = block.type().extents();
            long reach = (block.count() - 1) * extents.extent();
            first = Math.min(first, block.address() + extents.first() + Math.min(0, reach));
            last = Math.max(last, block.address() + extents.first() + extents.span() + Math.max(0, reach));
        }
        low = first;
        high = last;
        isDense = isDense(blocks);
    }

    private static boolean counts(Block block) {
        return block.bytes() > 0
                && block.address() != Block.NOWHERE
                && block.type().hasLayout();
    }

    static boolean isDense(List<Block> blocks) {
        return blocks.size() == 1 && isDense(blocks.getFirst().type());
    }

    /** Whether its elements follow each other without gaps or overlaps. */
    private static boolean isDense(Datatype type) {
        Datatype.Extents extents = type.extents();
        if (extents.size() != extents.extent() || extents.size() != extents.span()) return false;
        if (type.pieces().size() != 1) return type.isNamed();
        return type.pieces().getFirst().blocks() == 1
                && isDense(type.pieces().getFirst().type());
    }

    boolean isEmpty() {
        return low >= high;
    }

    /** How many ranges it holds in memory. */
    int weight() {
        return blocks.size() + (ranges == null ? 0 : ranges.starts.length);
    }

    /** Starts and ends are sorted each by themselves, which changes neither the union nor whether any overlap. */
    private Ranges ranges() {
        if (ranges != null) return ranges;
        Ranges all = new Ranges();
        boolean fits = blocks.stream()
                .filter(BufferExtent::counts)
                .allMatch(block -> all.add(block.address(), block.count(), block.type()));
        Arrays.sort(all.starts, 0, all.count);
        Arrays.sort(all.ends, 0, all.count);
        ranges = fits ? all : new Ranges();
        return ranges;
    }

    boolean overlapsItself() {
        if (isDense || apart.contains(this)) return false;
        Ranges own = ranges();
        for (int i = 1; i < own.count; i++) {
            if (own.starts[i] < own.ends[i - 1]) return true;
        }
        apart.add(this);
        return false;
    }

    /** The number of bytes that are in both. */
    long sharedBytes(BufferExtent other) {
        if (low >= other.high || other.low >= high) return 0;
        if (isDense && other.isDense) return Math.min(high, other.high) - Math.max(low, other.low);
        if (other != this && apart.contains(other)) return 0;
        Ranges own = ranges();
        Ranges theirs = other.ranges();
        long shared = 0;
        for (int i = 0, j = 0; i < own.count && j < theirs.count; ) {
            shared += Math.max(0, Math.min(own.ends[i], theirs.ends[j]) - Math.max(own.starts[i], theirs.starts[j]));
            if (own.ends[i] < theirs.ends[j]) i++;
            else j++;
        }
        if (shared == 0 && apart.size() < MAX_REMEMBERED) apart.add(other);
        return shared;
    }
}
