package dev.floe.engine.memory;

import dev.floe.engine.component.CloseStack;
import dev.floe.engine.memory.pool.Pool;
import dev.floe.engine.memory.region.WorkerMemory;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.TextColumn;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.state.StateReader;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Variable;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Lets a test set variables, read the state file as a tool would, and see what the engine printed. */
public abstract class MemoryFixture {
    private final CloseStack cleanUp = new CloseStack();
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @BeforeEach
    protected void captureStandardError() {
        PrintStream original = System.err;
        System.setErr(new PrintStream(printed, true, StandardCharsets.UTF_8));
        cleanUp.push(() -> System.setErr(original));
    }

    @AfterEach
    protected void undo() {
        cleanUp.close();
    }

    protected String printed() {
        return printed.toString(StandardCharsets.UTF_8);
    }

    protected void set(Variable<?> variable, String value) {
        cleanUp.push(Registry.global().override(variable.name(), value));
    }

    protected WorkerMemory memory() {
        WorkerMemory memory = new WorkerMemory(900);
        cleanUp.push(memory);
        return memory;
    }

    protected Pool pool(String name, int chunkElements, int limit) {
        Pool pool = new Pool(name, 64, 64, chunkElements, limit);
        cleanUp.push(pool::discard);
        return pool;
    }

    protected static List<RowImage> rows(TableSchema table, TextColumn column, String value) {
        return StateReader.read(StateFile.current().path()).table(table).rows().stream()
                .filter(row -> row.text(column).equals(value))
                .toList();
    }

    protected static RowImage row(TableSchema table, String name) {
        List<RowImage> rows = rows(table, new TextColumn("name", 0, 0), name);
        if (rows.size() != 1) throw new AssertionError("expected one row named " + name + ", but found " + rows);
        return rows.getFirst();
    }
}
