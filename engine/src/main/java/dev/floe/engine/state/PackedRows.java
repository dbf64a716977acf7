package dev.floe.engine.state;

import java.util.AbstractList;
import java.util.RandomAccess;

/** The rows of a table in one array, since a large job has a million of them and the tools look at few. */
final class PackedRows extends AbstractList<RowImage> implements RandomAccess {
    private final RowLayout layout;
    private final long[] words;
    private final int[] ends;

    PackedRows(RowLayout layout, long[] words, int[] ends) {
        this.layout = layout;
        this.words = words;
        this.ends = ends;
    }

    @Override
    public RowImage get(int index) {
        return new RowImage(layout, words, index == 0 ? 0 : ends[index - 1], ends[index], null);
    }

    @Override
    public int size() {
        return ends.length;
    }
}
