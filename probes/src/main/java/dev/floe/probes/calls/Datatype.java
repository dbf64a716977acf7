package dev.floe.probes.calls;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A named or derived datatype of one rank. */
public final class Datatype {
    /** For a handle that the log does not explain. */
    static final Datatype UNKNOWN = new Datatype("a datatype that is not known", Extents.UNKNOWN, List.of());

    /** For {@code MPI_DATATYPE_NULL} and a null handle. */
    public static final Datatype NULL = new Datatype("MPI_DATATYPE_NULL", Extents.UNKNOWN, List.of());

    /**
     * In bytes.
     *
     * @param size negative if nothing is known
     * @param first the true lower bound
     * @param span the true extent
     */
    public record Extents(long size, long extent, long first, long span) {
        static final Extents UNKNOWN = new Extents(-1, 0, 0, 0);
    }

    /** Blocks of {@code length} elements of a type, the first at an offset and the others a stride apart, in bytes. */
    public record Piece(long offset, long blocks, long stride, long length, Datatype type) {}

    private final String name;
    private final Extents extents;
    private final List<Piece> pieces;

    @Nullable
    Signature signature;

    @Nullable
    CallSite madeAt;

    @Nullable
    CallSite freedAt;

    boolean isNamed;
    boolean isCommitted = true;
    boolean hasLayout;
    /** Then it is not certain how often it must be freed. */
    boolean wasHandedOut;

    int references = 1;
    int depth;

    Datatype(String name, Extents extents, List<Piece> pieces) {
        this.name = name;
        this.extents = extents;
        this.pieces = pieces;
    }

    static Datatype named(String name, long size, long extent) {
        Datatype type = new Datatype(name, new Extents(size, extent, 0, size), List.of());
        type.isNamed = type.hasLayout = true;
        type.signature = Signature.ofNamed(name);
        return type;
    }

    void handOut() {
        references++;
        wasHandedOut = true;
    }

    public Extents extents() {
        return extents;
    }

    /** What a derived type consists of. */
    public List<Piece> pieces() {
        return pieces;
    }

    /** Whether the pieces say where each byte is. */
    public boolean hasLayout() {
        return hasLayout;
    }

    /** Nothing where it is not known. */
    public @Nullable Signature signature() {
        return signature;
    }

    public boolean isNamed() {
        return isNamed;
    }

    public boolean isCommitted() {
        return isCommitted;
    }

    /** Nothing for a type that the program need not free. */
    public @Nullable CallSite madeAt() {
        return madeAt;
    }

    public @Nullable CallSite freedAt() {
        return freedAt;
    }

    @Override
    public String toString() {
        return madeAt == null ? name : "the type from " + madeAt;
    }
}
