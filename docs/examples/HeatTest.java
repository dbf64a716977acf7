import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.floe.test.ThreadedJob;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class HeatTest {
    static double[] solveOn(int ranks) {
        double[][] bands = new double[ranks][];
        ThreadedJob.of(ranks).run(job -> bands[job.rank()] = Heat.solve(job));
        return Arrays.stream(bands).flatMapToDouble(Arrays::stream).toArray();
    }

    @Test
    void fiveRanksAgreeWithOne() {
        assertArrayEquals(solveOn(1), solveOn(5));
    }

    /** With all four edges hot it would be 100 everywhere, and each edge gives a quarter of that. */
    @Test
    void theMeanIsAQuarterOfTheHotEdge() {
        assertEquals(25, Arrays.stream(solveOn(2)).average().orElseThrow(), 0.02);
    }
}
