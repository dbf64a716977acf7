package dev.floe.probes.model;

import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.text.Text;
import dev.floe.probes.os.Ranges;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A group that a rank belongs to, with its current or last collective.
 *
 * @param context its collectives travel in the next one; the groups of one split share it
 * @param members job ranks in the group's order, such as {@code 4-7,2,0}
 * @param collective empty if it is not known
 * @param sequence the collective's number, from 1
 * @param root a rank of the group, or -1
 * @param active whether the rank is inside the collective
 * @param name as MPI has it, or empty; see {@link GroupSchema} for this and the rest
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
        boolean active,
        String name,
        int side,
        boolean freed,
        Site origin) {
    private static final int MAX_MEMBERS_LENGTH = 40;
    private static final Pattern WHOLE_LIST = Pattern.compile(Ranges.ITEM + "(?:," + Ranges.ITEM + ")*+");

    /** The monitor lists collectives apart from their groups. */
    static List<GroupState> allOf(
            StateImage image, List<StartedCollective> collectives, List<QueueEntry> queues, LongPredicate contexts) {
        Map<Long, StartedCollective> last = new HashMap<>();
        for (StartedCollective started : collectives)
            last.merge(started.context(), started, (a, b) -> a.sequence() > b.sequence() ? a : b);
        Set<Long> active = new HashSet<>();
        for (QueueEntry entry : queues) {
            if (entry.isWholeCollective()) active.add(entry.context());
        }
        List<GroupState> groups = new ArrayList<>();
        for (RowImage row : image.table(GroupSchema.TABLE).rows()) {
            long context = row.number(GroupSchema.CONTEXT);
            if (contexts.test(context)) groups.add(of(row, image, last.get(context), active.contains(context)));
        }
        return List.copyOf(groups);
    }

    private static GroupState of(RowImage row, StateImage image, @Nullable StartedCollective listed, boolean pending) {
        long sequence = row.number(GroupSchema.SEQUENCE);
        StartedCollective last = listed != null && listed.sequence() == sequence ? listed : null;
        return new GroupState(
                (int) row.known(GroupSchema.WORKER).orElse(-1),
                row.number(GroupSchema.CONTEXT),
                row.integer(GroupSchema.RANK),
                row.integer(GroupSchema.SIZE),
                row.text(GroupSchema.MEMBERS),
                last == null ? row.text(GroupSchema.COLLECTIVE) : last.call().name(),
                sequence,
                last == null
                        ? (int) row.known(GroupSchema.ROOT).orElse(-1)
                        : last.call().root(),
                last == null ? row.number(GroupSchema.BYTES) : last.bytes(),
                pending || row.number(GroupSchema.ACTIVE) != 0,
                row.text(GroupSchema.NAME),
                row.integer(GroupSchema.SIDE),
                row.number(GroupSchema.FREED) != 0,
                Site.of(image, row, GroupSchema.SITE_ID));
    }

    /** Gives {@code MPI_COMM_WORLD}, {@code the job}, or what else tells it from other groups. */
    public String describe() {
        if (name.startsWith("MPI_COMM_")) return name;
        if (origin.call().isEmpty()) return context == 0 ? "the job" : "the group of ranks " + members;
        String kind = origin.call().startsWith("MPI_Win")
                ? "window"
                : origin.call().startsWith("MPI_File") ? "file" : side == 0 ? "communicator" : "intercommunicator";
        String ranks = members.length() <= MAX_MEMBERS_LENGTH ? "ranks " + members : Text.count(size, "rank");
        return name.isEmpty()
                ? "the " + kind + " of " + ranks + " from " + origin.describe()
                : kind + " '" + name + "' (" + ranks + ")";
    }

    /** The members' job ranks, unless their list was too long for its column. */
    public Optional<BitSet> jobRanks() {
        boolean isWhole = WHOLE_LIST.matcher(members).matches();
        return isWhole ? Optional.of(Ranges.parse(members, ProcessState.MAX_SIZE)) : Optional.empty();
    }

    public CollectiveCall call() {
        return new CollectiveCall(collective, root);
    }
}
