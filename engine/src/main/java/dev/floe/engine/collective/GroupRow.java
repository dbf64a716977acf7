package dev.floe.engine.collective;

import dev.floe.engine.state.ChoiceColumn;
import dev.floe.engine.state.NumberColumn;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TextColumn;

/** A group's row in the state file, with its current or last collective. */
final class GroupRow {
    private static final Table TABLE = new Table("groups", 256);
    private static final NumberColumn WORKER = TABLE.number("worker");
    private static final NumberColumn CONTEXT = TABLE.number("context");
    private static final NumberColumn RANK = TABLE.number("rank");
    private static final NumberColumn SIZE = TABLE.number("size");
    private static final ChoiceColumn<Kind> COLLECTIVE = TABLE.choice("collective", Kind.class);
    // The group's first collective is number 1.
    private static final NumberColumn SEQUENCE = TABLE.number("sequence");
    // A rank of the group, or -1.
    private static final NumberColumn ROOT = TABLE.number("root");
    private static final NumberColumn BYTES = TABLE.number("bytes");
    private static final NumberColumn ACTIVE = TABLE.number("active");
    // Job ranks in the group's order, such as 4-7,2,0.
    private static final TextColumn MEMBERS = TABLE.text("members", 944);

    private GroupRow() {}

    static long add(Wire wire, int rank, int size) {
        long row = TABLE.begin();
        WORKER.set(row, wire.workerId());
        CONTEXT.set(row, wire.context());
        RANK.set(row, rank);
        SIZE.set(row, size);
        ROOT.set(row, CollectiveTag.NO_ROOT);
        MEMBERS.set(row, members(wire, size));
        Table.publish(row);
        return row;
    }

    private static String members(Wire wire, int size) {
        StringBuilder text = new StringBuilder();
        int first = 0;
        while (first < size) {
            int last = first;
            while (last + 1 < size && wire.jobRank(last + 1) == wire.jobRank(last) + 1) last++;
            if (first > 0) text.append(',');
            text.append(wire.jobRank(first));
            if (last > first) text.append('-').append(wire.jobRank(last));
            first = last + 1;
        }
        return text.toString();
    }

    static void enter(long row, Kind kind, long sequence, int root, long bytes) {
        Table.edit(row);
        COLLECTIVE.set(row, kind);
        SEQUENCE.set(row, sequence);
        ROOT.set(row, root);
        BYTES.set(row, bytes);
        ACTIVE.set(row, 1);
        Table.publish(row);
    }

    static void leave(long row) {
        ACTIVE.set(row, 0);
    }

    static void free(long row) {
        TABLE.free(row);
    }
}
