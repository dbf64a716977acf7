package dev.floe.engine.fault;

import static dev.floe.engine.schema.FaultSchema.AT;
import static dev.floe.engine.schema.FaultSchema.CAUSE;
import static dev.floe.engine.schema.FaultSchema.FRAME;
import static dev.floe.engine.schema.FaultSchema.KIND;
import static dev.floe.engine.schema.FaultSchema.NUMBER;
import static dev.floe.engine.schema.FaultSchema.REPORT;
import static dev.floe.engine.schema.FaultSchema.THREAD;

import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.state.Table;

/** The faults in the state file. Their rows are reserved early, so that a full heap or disk cannot lose a report. */
final class FaultTable {
    private static final int CAPACITY = 4;
    private static final Table TABLE = new Table(FaultSchema.TABLE, CAPACITY);

    static final String UNDESCRIBED = "a fault that could not be described, because the heap or the stack was full";

    private final long[] rows = new long[CAPACITY];
    private int count;

    FaultTable() {
        for (int i = 0; i < CAPACITY; i++) {
            rows[i] = TABLE.begin();
            NUMBER.set(rows[i], 0);
            KIND.set(rows[i], FaultSchema.Kind.UNCAUGHT);
            CAUSE.set(rows[i], UNDESCRIBED);
            Table.hide(rows[i]);
        }
    }

    /** Shows that there is a fault, without allocating. The first faults stay; the last row holds the latest. */
    long claim(FaultSchema.Kind kind) {
        long row = rows[Math.min(count++, CAPACITY - 1)];
        Table.edit(row);
        NUMBER.set(row, count);
        KIND.set(row, kind);
        AT.set(row, System.currentTimeMillis());
        Table.publish(row);
        return row;
    }

    void describe(long row, String thread, String cause, String frame, String report) {
        Table.edit(row);
        try {
            THREAD.set(row, thread);
            CAUSE.set(row, cause);
            FRAME.set(row, frame);
            REPORT.set(row, report);
        } finally {
            Table.publish(row);
        }
    }
}
