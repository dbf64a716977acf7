package dev.floe.cli.demo;

import dev.floe.engine.api.Group;
import dev.floe.engine.api.Request;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A metal plate in which heat spreads, or one rank's strip of it. A border row lies above and below its own rows. */
final class Plate {
    static final int ROWS_PER_RANK = 16;
    static final double HOTTEST = 100;
    private static final long HALO = 1;
    private static final String SHADES = " .:-=+*#%@";

    private final int rows;
    private final int width;
    private final double[] cells;
    private final double[] before;

    Plate(int rows, int width) {
        this.rows = rows;
        this.width = width;
        cells = new double[(rows + 2) * width];
        before = new double[cells.length];
    }

    /** A cold plate with a hot wave drawn across it, which crosses every strip. */
    static Plate heated(int rows, int width) {
        Plate plate = new Plate(rows, width);
        for (int column = 1; column < width - 1; column++) {
            int middle = (int) (rows * (0.5 + 0.3 * StrictMath.sin(4 * Math.PI * column / width)));
            for (int row = middle - 5; row <= middle + 6; row++) plate.cells[row * width + column] = HOTTEST;
        }
        return plate;
    }

    /** Its own rows, without the borders. */
    MemorySegment inside() {
        return rows(1, rows);
    }

    /** Fills the borders with the nearest rows of the ranks above and below. */
    void exchangeHalos(Group group) {
        int above = group.rank() - 1;
        int below = group.rank() + 1;
        List<Request> halos = new ArrayList<>();
        if (above >= 0) {
            halos.add(group.ireceive(above, HALO, rows(0, 1)));
            halos.add(group.isend(above, HALO, rows(1, 1)));
        }
        if (below < group.size()) {
            halos.add(group.ireceive(below, HALO, rows(rows + 1, 1)));
            halos.add(group.isend(below, HALO, rows(rows, 1)));
        }
        for (Request halo : halos) halo.await();
    }

    /** One step of time: each cell takes the mean of itself and its four neighbours. */
    void spread() {
        System.arraycopy(cells, 0, before, 0, cells.length);
        for (int row = 1; row <= rows; row++) {
            for (int at = row * width + 1; at < (row + 1) * width - 1; at++) {
                cells[at] =
                        (before[at] + before[at - 1] + before[at + 1] + before[at - width] + before[at + width]) / 5;
            }
        }
    }

    double hottest() {
        return Arrays.stream(cells).max().orElseThrow();
    }

    /** Throws unless every cell is exactly what one process, sending nothing, makes of the heated plate. */
    void check(int steps) {
        Plate alone = heated(rows, width);
        for (int step = 0; step < steps; step++) alone.spread();
        int at = Arrays.mismatch(cells, alone.cells);
        if (at < 0) return;
        throw new IllegalStateException(
                "row " + at / width + ", column " + at % width + " is " + cells[at] + ", not " + alone.cells[at]);
    }

    /** Draws one row, with a character for every few cells. */
    String draw(int row, int characters) {
        StringBuilder line = new StringBuilder();
        double hottest = hottest();
        for (int i = 0; i < characters; i++) {
            double heat = cells[row * width + i * width / characters] / hottest;
            line.append(SHADES.charAt((int) (heat * (SHADES.length() - 0.5))));
        }
        return line.toString();
    }

    private MemorySegment rows(long first, long count) {
        return MemorySegment.ofArray(cells).asSlice(first * width * Double.BYTES, count * width * Double.BYTES);
    }
}
