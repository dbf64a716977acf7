package dev.floe.engine.state;

/** One thread's stock of a table's rows, so that a hot path takes and frees them without a lock. */
public final class RowCache implements AutoCloseable {
    private static final int MAX_KEPT = 1024;

    private final Table table;
    private final TableSpace space;
    private final AddressStack stock = new AddressStack();
    private final long scratch;

    public RowCache(Table table) {
        this.table = table;
        space = table.space();
        scratch = table.takeHidden();
    }

    /** Takes a row that still holds its old values: set every column, then publish it. */
    public long begin() {
        long row = stock.isEmpty() ? table.takeOr(scratch) : stock.pop();
        Table.edit(row);
        return row;
    }

    /** Whether the table was full, so that this row is shared and holds nothing for long. */
    public boolean isLeftOut(long row) {
        return row == scratch;
    }

    public void free(long row) {
        if (row == scratch) {
            space.countLeftOut(-1);
        } else if (stock.size() < MAX_KEPT) {
            Table.hide(row);
            stock.push(row);
        } else {
            table.free(row);
        }
    }

    @Override
    public void close() {
        while (!stock.isEmpty()) table.free(stock.pop());
        table.returnHidden(scratch);
    }
}
