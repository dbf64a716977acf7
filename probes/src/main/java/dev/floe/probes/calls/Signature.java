package dev.floe.probes.calls;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The sequence of basic types that a datatype stands for. It may have billions of elements, so it stays a tree, and
 * sequences are compared by a polynomial hash. Equal ones always compare as equal.
 */
public final class Signature {
    private static final long MODULUS = (1L << 61) - 1;
    private static final long BASE = 0x1b873593cc9e2d51L % MODULUS;

    /** A signature, so many times over. */
    record Run(Signature part, long times) {
        long length() {
            return product(part.length, times);
        }
    }

    /** @param scale the base to the power of the sequence's length */
    private record Hash(long value, long scale) {
        static final Hash EMPTY = new Hash(0, 1);

        Hash then(Hash next) {
            return new Hash((multiply(value, next.scale) + next.value) % MODULUS, multiply(scale, next.scale));
        }

        Hash times(long count) {
            Hash result = EMPTY;
            Hash doubled = this;
            for (long left = count; left > 0; left >>= 1) {
                if ((left & 1) != 0) result = result.then(doubled);
                doubled = doubled.then(doubled);
            }
            return result;
        }

        private static long multiply(long one, long other) {
            long low = one * other;
            return ((Math.multiplyHigh(one, other) << 3 | low >>> 61) + (low & MODULUS)) % MODULUS;
        }
    }

    private final List<Run> runs;
    /** The one basic type that all elements have, if they do. */
    private final @Nullable String only;

    private final long length;
    private final boolean isPacked;
    private @Nullable Hash hash;

    private Signature(List<Run> runs, @Nullable String only, long length, boolean isPacked) {
        this.runs = runs;
        this.only = only;
        this.length = length;
        this.isPacked = isPacked;
    }

    static Signature ofNamed(String type) {
        return of(Predefined.elementsOf(type).stream()
                .map(name -> new Run(new Signature(List.of(), name, 1, name.equals("MPI_PACKED")), 1))
                .toList());
    }

    static Signature of(List<Run> all) {
        List<Run> runs = new ArrayList<>();
        long length = 0;
        boolean isPacked = false;
        String only = null;
        for (Run run : all) {
            if (run.length() <= 0) continue;
            only = runs.isEmpty() || Objects.equals(only, run.part.only) ? run.part.only : null;
            runs.add(run);
            length = length + run.length() < 0 ? Long.MAX_VALUE : length + run.length();
            isPacked |= run.part.isPacked;
        }
        return new Signature(only == null ? runs : List.of(), only, length, isPacked);
    }

    /** Gives the largest long where the product is larger, and 0 where a factor is not positive. */
    public static long product(long one, long other) {
        if (one <= 0 || other <= 0) return 0;
        return Math.multiplyHigh(one, other) != 0 || one * other < 0 ? Long.MAX_VALUE : one * other;
    }

    /** In basic elements. */
    public long length() {
        return length;
    }

    /** Whether it has {@code MPI_PACKED}, which matches anything. */
    public boolean isPacked() {
        return isPacked;
    }

    /** The basic type at a place, with the signature repeated as often as that takes. */
    public String elementAt(long place) {
        if (only != null) return only;
        long left = place % length;
        for (Run run : runs) {
            if (left < run.length()) return run.part.elementAt(left);
            left -= run.length();
        }
        throw new IllegalStateException("the runs are shorter than their sum");
    }

    /** The first of so many places at which the two differ when both are repeated, or -1. */
    public long firstDifference(Signature other, long places) {
        if (places == 0 || (only != null && only.equals(other.only))) return -1;
        if (length == other.length && whole().equals(other.whole())) return -1;
        if (prefix(places).equals(other.prefix(places))) return -1;
        long same = 0;
        for (long differing = places; differing - same > 1; ) {
            long middle = same + (differing - same) / 2;
            if (prefix(middle).equals(other.prefix(middle))) same = middle;
            else differing = middle;
        }
        return same;
    }

    private Hash whole() {
        if (hash == null) hash = within(length);
        return hash;
    }

    private Hash prefix(long places) {
        return whole().times(places / length).then(within(places % length));
    }

    private Hash within(long places) {
        if (only != null) return new Hash(Integer.toUnsignedLong(only.hashCode()) + 1, BASE).times(places);
        Hash result = Hash.EMPTY;
        long left = places;
        for (int i = 0; i < runs.size() && left > 0; i++) {
            long taken = Math.min(left, runs.get(i).length());
            result = result.then(runs.get(i).part.prefix(taken));
            left -= taken;
        }
        return result;
    }
}
