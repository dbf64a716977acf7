package dev.floe.engine.collective;

import static dev.floe.engine.schema.GroupSchema.ACTIVE;
import static dev.floe.engine.schema.GroupSchema.BYTES;
import static dev.floe.engine.schema.GroupSchema.COLLECTIVE;
import static dev.floe.engine.schema.GroupSchema.CONTEXT;
import static dev.floe.engine.schema.GroupSchema.MEMBERS;
import static dev.floe.engine.schema.GroupSchema.RANK;
import static dev.floe.engine.schema.GroupSchema.ROOT;
import static dev.floe.engine.schema.GroupSchema.SEQUENCE;
import static dev.floe.engine.schema.GroupSchema.SIZE;
import static dev.floe.engine.schema.GroupSchema.WORKER;

import dev.floe.engine.schema.CollectiveKind;
import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.state.Table;

/** A group's row in the state file, with its current or last collective. */
final class GroupRow {
    private static final Table TABLE = new Table(GroupSchema.TABLE, 256);

    private GroupRow() {}

    static long add(CollectiveChannel wire, int rank, int size) {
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

    private static String members(CollectiveChannel wire, int size) {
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

    static void enter(long row, CollectiveKind kind, long sequence, int root, long bytes) {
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
