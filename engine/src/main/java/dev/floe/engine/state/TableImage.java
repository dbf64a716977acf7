package dev.floe.engine.state;

import java.util.List;

/**
 * A copy of one table. Each row is whole, but the rows were read one after another.
 *
 * @param leftOut rows that exist but found the table full
 * @param torn rows that were skipped because their writer stopped or died halfway through them
 */
public record TableImage(String name, List<RowImage> rows, long leftOut, int torn) {
    /** Whether every row that exists is here. */
    public boolean isComplete() {
        return leftOut == 0 && torn == 0;
    }
}
