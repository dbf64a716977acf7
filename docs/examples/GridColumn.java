import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Request;
import dev.floe.engine.datatype.Datatype;
import java.lang.foreign.MemorySegment;

/** Each rank sends the last inner column of its grid into the next rank's first column, with no packing of its own. */
public class GridColumn {
    static final int ROWS = 40_000;
    static final int COLUMNS = 10;

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            double[] cells = new double[ROWS * COLUMNS];
            for (int i = 0; i < cells.length; i++) cells[i] = initial(job.rank(), i);
            MemorySegment grid = MemorySegment.ofArray(cells);
            Datatype column = Datatype.vector(ROWS, 1, COLUMNS, Datatype.DOUBLE);
            int next = (job.rank() + 1) % job.size();
            int previous = (job.rank() + job.size() - 1) % job.size();

            Request halo = job.ireceive(previous, 1, column.over(grid, 1));
            job.send(next, 1, column.over(grid, (COLUMNS - 2L) * Double.BYTES, 1));
            halo.await();

            for (int i = 0; i < cells.length; i++) {
                double expected = i % COLUMNS == 0 ? initial(previous, i + COLUMNS - 2) : initial(job.rank(), i);
                if (cells[i] != expected) throw new AssertionError("cell " + i + " is " + cells[i]);
            }
            System.out.println("rank " + job.rank() + " has the edge of rank " + previous);
        }
    }

    static double initial(int rank, int cell) {
        return rank * 1e6 + cell;
    }
}
