package dev.floe.probes.calls;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A send, a receive, a probe, or one rank's part in a collective. Ranks are those of {@code MPI_COMM_WORLD}. */
public final class Operation {
    /** As a source or a tag. */
    public static final int ANY = -1;
    /** {@code MPI_PROC_NULL}, a peer that is not valid or not known, or no root. */
    public static final int NOBODY = -2;

    public enum Kind {
        SEND,
        RECEIVE,
        PROBE,
        COLLECTIVE,
        /** That of a request which the replay does not follow. */
        OTHER
    }

    public enum Mode {
        STANDARD,
        SYNCHRONOUS,
        BUFFERED,
        READY
    }

    private final Kind kind;
    private final Call call;
    private final Call definition;

    int peer = NOBODY;
    int tag;
    int postedPeer = NOBODY;
    int postedTag;

    @Nullable
    Buffer sent;

    @Nullable
    Buffer received;

    boolean isInPlace;

    /** Its number among the rank's operations. */
    int ordinal;
    /** For a collective: which persistent one it is a run of, or 0; and its number in that series or on its group. */
    long series;

    long sequence;
    boolean isWithdrawn;
    boolean isDoubtful;
    boolean mayBeCancelled;
    /** Whether a later receive has been given a message that this doubtful one may have taken. */
    boolean isOvertaken;

    boolean isCertain = true;
    boolean mayBeComplete;

    @Nullable
    Operation partner;

    @Nullable
    Collective collective;
    /** Leads from the receive of a claimed message to its probe, and from there back while the probe is unmatched. */
    @Nullable
    Operation claim;

    @Nullable
    Call completedBy;

    Operation(Kind kind, Call call) {
        this(kind, call, call);
    }

    private Operation(Kind kind, Call call, Call definition) {
        this.kind = kind;
        this.call = call;
        this.definition = definition;
    }

    /** One run of this pattern of a persistent request. */
    Operation startedBy(Call start) {
        Operation run = new Operation(kind, start, call);
        run.peer = peer;
        run.tag = tag;
        run.postedPeer = postedPeer;
        run.postedTag = postedTag;
        run.sent = sent;
        run.received = received;
        run.isInPlace = isInPlace;
        run.series = sequence;
        return run;
    }

    public Kind kind() {
        return kind;
    }

    public Mode mode() {
        return definition.site().mode();
    }

    /** The call that started it. */
    public Call call() {
        return call;
    }

    /** The call that has its arguments: the same, or the one that made its persistent request. */
    public Call definition() {
        return definition;
    }

    public int rank() {
        return call.rank();
    }

    public @Nullable Communicator group() {
        return definition.group();
    }

    /** For an operation that has reached the matching, which takes none without a group. */
    public Communicator knownGroup() {
        return Objects.requireNonNull(group());
    }

    /** The destination, the source or the root. For a wildcard it is whose message it will take, or else {@link #ANY}. */
    public int peer() {
        return peer;
    }

    public int tag() {
        return tag;
    }

    /** As the program gave it. */
    public int postedPeer() {
        return postedPeer;
    }

    public int postedTag() {
        return postedTag;
    }

    public @Nullable Buffer sent() {
        return sent;
    }

    public @Nullable Buffer received() {
        return received;
    }

    /** Whether one buffer serves for both directions. */
    public boolean isInPlace() {
        return isInPlace;
    }

    /** What it sends, or else has room for; negative if that is not known. */
    public long bytes() {
        return sent != null ? sent.bytes() : received != null ? received.bytes() : 0;
    }

    /** Whether it will fail, be cancelled or, as a poll, find nothing. Then it matches nothing. */
    public boolean isWithdrawn() {
        return isWithdrawn;
    }

    /** Whether the log does not tell which message it took, or whether its cancellation worked. */
    public boolean isDoubtful() {
        return isDoubtful;
    }

    /** Whether it is cancelled, and the log does not tell whether that worked. */
    public boolean mayBeCancelled() {
        return mayBeCancelled;
    }

    /** Whether its partner is beyond doubt. It is not where threads raced, or after a doubtful operation. */
    public boolean isCertain() {
        return isCertain;
    }

    /** Whether the program may by now have learnt that it is complete, or has freed its request. */
    public boolean mayBeComplete() {
        return mayBeComplete;
    }

    /** The other end, once it is matched. */
    public @Nullable Operation partner() {
        return partner;
    }

    public @Nullable Collective collective() {
        return collective;
    }

    /** The call that has completed it, once the replay has read that far. */
    public @Nullable Call completedBy() {
        return completedBy;
    }

    /** Whether it still lacks a partner, or some member of its collective. */
    public boolean isUnmatched() {
        if (collective != null) return !collective.isComplete();
        return kind != Kind.COLLECTIVE && peer != NOBODY && !isWithdrawn && partner == null;
    }

    /** Whether this receive or probe, as it was posted, could take a send's message. */
    public boolean accepts(Operation send) {
        Communicator own = group();
        Communicator other = send.group();
        return own != null
                && other != null
                && own.context() == other.context()
                && send.peer == rank()
                && (postedPeer == ANY || postedPeer == send.rank())
                && (postedTag == ANY || postedTag == send.tag);
    }
}
