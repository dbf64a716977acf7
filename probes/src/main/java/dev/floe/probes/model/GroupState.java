package dev.floe.probes.model;

import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.state.RowImage;
import java.util.BitSet;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A group that a rank belongs to, with its current or last collective.
 *
 * @param context its collectives travel in the next one; the groups of one split share it
 * @param members job ranks in the group's order, such as {@code 4-7,2,0}
 * @param sequence the collective's number, from 1
 * @param root a rank of the group, or -1
 * @param active whether the rank is inside the collective
 */
public record GroupState(
        int worker,
        long context,
        int rank,
        int size,
        String members,
        String collective,
        long sequence,
        int root,
        long bytes,
        boolean active) {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,6})(?:-(\\d{1,6}))?");

    static GroupState of(RowImage row) {
        return new GroupState(
                row.integer(GroupSchema.WORKER),
                row.number(GroupSchema.CONTEXT),
                row.integer(GroupSchema.RANK),
                row.integer(GroupSchema.SIZE),
                row.text(GroupSchema.MEMBERS),
                row.text(GroupSchema.COLLECTIVE),
                row.number(GroupSchema.SEQUENCE),
                row.integer(GroupSchema.ROOT),
                row.number(GroupSchema.BYTES),
                row.number(GroupSchema.ACTIVE) != 0);
    }

    /** The members' job ranks, unless their list was too long for its column. */
    public Optional<BitSet> jobRanks() {
        BitSet ranks = new BitSet();
        for (String range : members.split(",", -1)) {
            Matcher bounds = RANGE.matcher(range);
            if (!bounds.matches()) return Optional.empty();
            int first = Integer.parseInt(bounds.group(1));
            ranks.set(
                    first, 1 + (bounds.group(2) == null ? first : Math.max(first, Integer.parseInt(bounds.group(2)))));
        }
        return Optional.of(ranks);
    }

    public CollectiveCall call() {
        return new CollectiveCall(collective, root);
    }
}
