package dev.floe.probes.strict;

import dev.floe.engine.text.Text;
import dev.floe.probes.calls.Buffer;
import dev.floe.probes.calls.Buffer.Block;
import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallLogFormat.Trait;
import dev.floe.probes.calls.CallSite;
import dev.floe.probes.calls.Operation;
import dev.floe.probes.calls.Operation.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Checks that memory which MPI writes is in no other pending transfer, and that a pending send's data stay the same. */
final class OverlapCheck {
    /** A new buffer is compared with so many pending ones, the nearest first. */
    private static final int MAX_COMPARED = 128;

    private static final int MAX_CACHED = 1024;
    private static final int MAX_CACHED_RANGES = 1 << 22;

    private record Use(long low, long serial, Operation operation, BufferExtent extent) implements Comparable<Use> {
        @Override
        public int compareTo(Use other) {
            return low != other.low ? Long.compare(low, other.low) : Long.compare(serial, other.serial);
        }
    }

    /** One rank's pending sends, or its pending receives. Those that are complete are dropped when they are next met. */
    private static final class Pending {
        final TreeSet<Use> uses = new TreeSet<>();
        long longest;
        int nextSweep;

        void add(Use use) {
            if (uses.size() >= nextSweep) {
                uses.removeIf(old -> old.operation.mayBeComplete());
                longest = 0;
                for (Use old : uses) longest = Math.max(longest, old.extent.high - old.low);
                nextSweep = 2 * uses.size() + 16;
            }
            uses.add(use);
            longest = Math.max(longest, use.extent.high - use.low);
        }

        @Nullable
        Use overlapping(Use use) {
            Use other = uses.lower(new Use(use.extent.high, -1, use.operation, use.extent));
            for (int compared = 0;
                    other != null && other.low + longest > use.low && compared < MAX_COMPARED;
                    other = uses.lower(other)) {
                if (other.operation.mayBeComplete()) {
                    uses.remove(other);
                    continue;
                }
                if (other.extent.sharedBytes(use.extent) > 0) return other;
                compared++;
            }
            return null;
        }
    }

    private record Rank(Pending reads, Pending writes) {}

    private final Mistakes mistakes;
    private final Map<Integer, Rank> ranks = new HashMap<>();
    /** Programs use the same buffers over and over. */
    private final Map<List<Block>, BufferExtent> extents = new HashMap<>();
    /** Sends whose buffer a receive has been reported to overwrite. */
    private final Set<CallSite> overwritten = new HashSet<>();

    private long serial;

    OverlapCheck(Mistakes mistakes) {
        this.mistakes = mistakes;
    }

    void started(Operation operation) {
        boolean movesNothing = operation.kind() == Kind.COLLECTIVE
                ? operation.call().site().is(Trait.PERSISTENT)
                : operation.peer() == Operation.NOBODY;
        if (movesNothing || operation.isWithdrawn()) return;
        Rank rank = ranks.computeIfAbsent(operation.rank(), _ -> new Rank(new Pending(), new Pending()));
        boolean lasts = !operation.call().site().waitsForAll()
                || operation.call().started().size() > 1
                || operation.kind() == Kind.COLLECTIVE;
        // The receive of MPI_Sendrecv_replace stands for both.
        Use read = operation.kind() == Kind.SEND && operation.isInPlace() ? null : use(operation, operation.sent());
        if (read != null) {
            report(rank.writes.overlapping(read), "receives", read, "sends");
            if (lasts) rank.reads.add(read);
        }
        Use write = use(operation, operation.received());
        if (write == null) return;
        if (write.extent.overlapsItself()) {
            mistakes.error(
                    Rule.BUFFER_OVERLAP,
                    List.of(operation.definition()),
                    () -> List.of(
                            "parts of one receive buffer overlap, by its datatype or its displacements",
                            describe(write, "receives")));
        }
        Use other = rank.writes.overlapping(write);
        if (other != null) report(other, "receives", write, "receives");
        else report(rank.reads.overlapping(write), "sends", write, "receives");
        if (lasts) rank.writes.add(write);
    }

    void ended(Call call) {
        for (CallSite send : call.changedSends()) {
            if (overwritten.contains(send)) continue;
            mistakes.add(
                    Rule.SEND_BUFFER_CHANGED,
                    true,
                    List.of(send, call.site()),
                    List.of(call.rank()),
                    () -> List.of(
                            "a send buffer was changed while its send was pending",
                            "rank " + call.rank() + " starts the send in " + send,
                            "the data are no longer the same in " + call.site()));
        }
    }

    private @Nullable Use use(Operation operation, @Nullable Buffer buffer) {
        if (buffer == null) return null;
        List<Block> blocks = buffer.blocks();
        BufferExtent extent = BufferExtent.isDense(blocks) ? new BufferExtent(blocks) : cached(blocks);
        return extent.isEmpty() ? null : new Use(extent.low, serial++, operation, extent);
    }

    private BufferExtent cached(List<Block> blocks) {
        BufferExtent known = extents.get(blocks);
        if (known != null) return known;
        if (extents.size() % 16 == 0
                && (extents.size() == MAX_CACHED
                        || extents.values().stream()
                                        .mapToLong(BufferExtent::weight)
                                        .sum()
                                > MAX_CACHED_RANGES)) extents.clear();
        return extents.computeIfAbsent(blocks, BufferExtent::new);
    }

    private void report(@Nullable Use earlier, String earlierVerb, Use later, String laterVerb) {
        if (earlier == null) return;
        boolean hasSend = !earlierVerb.equals(laterVerb);
        if (hasSend)
            overwritten.add((earlierVerb.equals("sends") ? earlier : later)
                    .operation
                    .call()
                    .site());
        mistakes.error(Rule.BUFFER_OVERLAP, Phrases.definitions(List.of(earlier.operation, later.operation)), () -> {
            boolean isOneCall = earlier.operation.definition() == later.operation.definition();
            String what = isOneCall
                    ? "the send and receive buffers of one call"
                    : hasSend
                            ? "the buffers of a pending send and a pending receive"
                            : "the buffers of two pending receives";
            return List.of(
                    what + " overlap in " + Text.count(earlier.extent.sharedBytes(later.extent), "byte"),
                    describe(earlier, earlierVerb),
                    describe(later, laterVerb));
        });
    }

    private static String describe(Use use, String verb) {
        return "rank " + use.operation.rank() + " " + verb + " between 0x" + Long.toHexString(use.low) + " and 0x"
                + Long.toHexString(use.extent.high) + " in " + Phrases.origin(use.operation);
    }
}
