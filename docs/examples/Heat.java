import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Group;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the steady temperatures of a square plate whose top edge is hot. Each rank has a band of its rows. */
public class Heat {
    static final int SIDE = 24;

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            if (job.size() > SIDE) job.abort(2, "there are more ranks than rows");
            double sum = job.allreduce(Arrays.stream(solve(job)).sum(), Reduction.sum(JAVA_DOUBLE));
            if (job.rank() == 0) System.out.printf("the mean temperature is %.2f%n", sum / (SIDE * SIDE));
        }
    }

    /** Gives this rank's rows. While it works, it keeps a copy of each neighbour's nearest row: the halo. */
    static double[] solve(Group group) {
        int rank = group.rank();
        int end = (SIDE + rank) / group.size() * SIDE + SIDE;
        double[] cells = new double[end + SIDE];
        if (rank == 0) Arrays.fill(cells, 0, SIDE, 100);
        double change;
        do {
            List<Request> halo = new ArrayList<>();
            if (rank > 0) {
                halo.add(group.ireceive(rank - 1, 0, cells, 0, SIDE));
                halo.add(group.isend(rank - 1, 0, cells, SIDE, SIDE));
            }
            if (rank < group.size() - 1) {
                halo.add(group.ireceive(rank + 1, 0, cells, end, SIDE));
                halo.add(group.isend(rank + 1, 0, cells, end - SIDE, SIDE));
            }
            Request.awaitAll(halo);
            change = group.allreduce(relax(cells), Reduction.max(JAVA_DOUBLE));
        } while (change > 1e-4);
        return Arrays.copyOfRange(cells, SIDE, end);
    }

    /** Sets each cell to the mean of its four neighbours, and gives the largest change. */
    static double relax(double[] cells) {
        double[] old = cells.clone();
        double change = 0;
        for (int i = SIDE; i < cells.length - SIDE; i++) {
            double left = i % SIDE == 0 ? 0 : old[i - 1];
            double right = (i + 1) % SIDE == 0 ? 0 : old[i + 1];
            cells[i] = (old[i - SIDE] + old[i + SIDE] + left + right) / 4;
            change = Math.max(change, Math.abs(cells[i] - old[i]));
        }
        return change;
    }
}
