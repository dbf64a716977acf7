package dev.floe.stress;

import dev.floe.engine.schema.Writer;
import dev.floe.engine.schema.TableSchema;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.Table;
import dev.floe.engine.schema.TextColumn;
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
    private static final TableSchema SCHEMA = new TableSchema("stress");
    private static final NumberColumn FIRST = SCHEMA.number("first", Writer.ENGINE);
    private static final TextColumn BETWEEN = SCHEMA.text("between", 256, Writer.ENGINE);
    private static final NumberColumn LAST = SCHEMA.number("last", Writer.ENGINE);
 private static final Table TABLE = new Table(SCHEMA, 1);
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
        else result.r1 = rows.getFirst().number(FIRST) == rows.getFirst().number(LAST) ? 0 : MIXED;
    }
}
