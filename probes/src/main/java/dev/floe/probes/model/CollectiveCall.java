package dev.floe.probes.model;

import dev.floe.engine.collective.CollectiveTag;
import dev.floe.engine.schema.ChoiceColumn;
import org.jspecify.annotations.Nullable;

/**
 * What the ranks of a group must agree on in each collective.
 *
 * @param root a rank of the group, or -1
 */
public record CollectiveCall(String name, int root) {
    /** The call that a collective's message belongs to. */
    public static CollectiveCall of(QueueEntry message) {
        if (message.isWholeCollective())
            return new CollectiveCall(message.origin().call(), message.root());
        return new CollectiveCall(
                ChoiceColumn.label(CollectiveTag.kind(message.tag())), CollectiveTag.root(message.tag()));
    }

    /** The number of the collective that a message belongs to. Tags hold only its low bits, so this is the nearest to a known one. */
    public static long numberOf(QueueEntry message, long known) {
        return known + (short) (CollectiveTag.sequence(message.tag()) - known);
    }

    /** Ranks that have nothing to write often leave out the offset that the others give, and every MPI allows that. */
    public CollectiveCall comparable() {
        return name.startsWith("MPI_File_") ? new CollectiveCall(name.replace("_at_", "_"), root) : this;
    }

    /** Gives {@code barrier} or {@code broadcast with root 2}. */
    public String describe() {
        return root < 0 ? name : name + " with root " + root;
    }

    // A record's own methods are slow without the optimising compiler, and every rank's calls are compared.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CollectiveCall call && root == call.root && name.equals(call.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode() + root;
    }
}
