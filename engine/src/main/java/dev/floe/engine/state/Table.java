package dev.floe.engine.state;

import dev.floe.engine.os.Raw;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.Writer;
import java.lang.foreign.Arena;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A table in this process's state file. It joins the file
 * when its first row is taken. A row is its address, which stays valid for the life of the process:
 *
 * <pre>
 * long row = POOLS.begin();
 * NAME.set(row, name);
 * Table.publish(row);
 * IN_USE.add(row, 1);
 * POOLS.free(row);
 * </pre>
 *
 * <p>Any thread may take and free rows. When the table is full, the row comes from private memory instead: it works as
 * usual, and readers are told how many such rows they cannot see.
 */
public final class Table {
    private static final Map<TableSchema, Table> IN_USE = new ConcurrentHashMap<>();

    private final TableSchema schema;
    private final int capacity;
    private final int rowBytes;
    private final AddressStack freeRows = new AddressStack();
    private final AddressStack freeHiddenRows = new AddressStack();
    private @Nullable TableSpace space;

    public Table(TableSchema schema, int capacity) {
        this.schema = schema;
        this.capacity = capacity;
        rowBytes = schema.rowBytes(Writer.ENGINE);
    }

    /** Takes a zeroed row, which readers skip until it is published. */
    public synchronized long begin() {
        long row = takeOr(0);
        if (row == 0) row = takeHidden();
        edit(row);
        Raw.ALL
                .asSlice(row + TableSchema.STAMP_BYTES, rowBytes - TableSchema.STAMP_BYTES)
                .fill((byte) 0);
        return row;
    }

    /** Hides a row from readers while several of its columns change together. */
    public static void edit(long row) {
        Raw.putOpaque(row, (Raw.getLong(row) | Layout.STATE_BITS) + 1 + Layout.CHANGING);
        // Readers must not see a new column under the old stamp.
        VarHandle.storeStoreFence();
    }

    public static void publish(long row) {
        Raw.putRelease(row, (Raw.getLong(row) & ~Layout.STATE_BITS) + Layout.LIVE);
    }

    /** Takes a row out of readers' sight but keeps it, to be edited and published again. */
    public static void hide(long row) {
        Raw.putOpaque(row, (Raw.getLong(row) & ~Layout.STATE_BITS) + Layout.FREE);
    }

    public synchronized void free(long row) {
        hide(row);
        if (space().contains(row)) {
            freeRows.push(row);
        } else {
            returnHidden(row);
            space().countLeftOut(-1);
        }
    }

    /** This table's rows as a tool would read them. */
    public synchronized TableImage read() {
        return space().read();
    }

    /** The rows of this process's table; none if it was never used. */
    public static List<RowImage> rowsOf(TableSchema schema) {
        return imageOf(schema).rows();
    }

    /** This process's table, which is empty if it was never used. */
    public static TableImage imageOf(TableSchema schema) {
        Table table = IN_USE.get(schema);
        return table == null ? new TableImage(schema.name(), List.of(), 0, 0) : table.read();
    }

    /** Takes a row of the file, or else counts one as left out and gives the substitute. */
    synchronized long takeOr(long substitute) {
        long row = freeRows.isEmpty() ? space().grow() : freeRows.pop();
        if (row != 0) return row;
        space().countLeftOut(1);
        return substitute;
    }

    synchronized long takeHidden() {
        return freeHiddenRows.isEmpty() ? Arena.global().allocate(rowBytes, 64).address() : freeHiddenRows.pop();
    }

    synchronized void returnHidden(long row) {
        freeHiddenRows.push(row);
    }

    synchronized TableSpace space() {
        TableSpace attached = space;
        return attached != null ? attached : attachTo(StateFile.current());
    }

    synchronized TableSpace attachTo(StateFile file) {

        space = file.addTable(schema.description(Writer.ENGINE), rowBytes, capacity);
        IN_USE.put(schema, this);
        return space;
    }
}
