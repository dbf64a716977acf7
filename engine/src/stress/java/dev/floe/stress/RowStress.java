package dev.floe.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.floe.engine.state.NumberColumn;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TextColumn;
import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** A reader of the state file sees two columns that change together either both old or both new. */
@JCStressTest
@Outcome(id = "0", expect = ACCEPTABLE, desc = "The reader saw a whole row.")
@Outcome(id = "1", expect = ACCEPTABLE, desc = "The reader skipped a row that kept changing.")
@State
public class RowStress {
    private static final int MIXED = 2;
    private static final Table TABLE = new Table("stress", 1);
    private static final NumberColumn FIRST = TABLE.number("first");
    private static final TextColumn BETWEEN = TABLE.text("between", 256);
    private static final NumberColumn LAST = TABLE.number("last");
    private static final long ROW = TABLE.begin();

    @Actor
    public void write() {
        // About as long as a read takes, so that the two overlap.
        for (int i = 0; i < 50; i++) change();
    }

    private static synchronized void change() {
        Table.edit(ROW);
        FIRST.add(ROW, 1);
        BETWEEN.set(ROW, "a cache line apart");
        LAST.add(ROW, 1);
        Table.publish(ROW);
    }

    @Actor
    public void read(I_Result result) {
        List<RowImage> rows = TABLE.read().rows();
        if (rows.isEmpty()) result.r1 = 1;
        else result.r1 = rows.getFirst().number("first") == rows.getFirst().number("last") ? 0 : MIXED;
    }
}
