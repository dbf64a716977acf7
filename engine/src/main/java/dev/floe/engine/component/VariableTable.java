package dev.floe.engine.component;

import static dev.floe.engine.schema.VariableSchema.ALLOWED;
import static dev.floe.engine.schema.VariableSchema.DEFAULT;
import static dev.floe.engine.schema.VariableSchema.HELP;
import static dev.floe.engine.schema.VariableSchema.LEVEL;
import static dev.floe.engine.schema.VariableSchema.NAME;
import static dev.floe.engine.schema.VariableSchema.ORIGIN;
import static dev.floe.engine.schema.VariableSchema.SCOPE;
import static dev.floe.engine.schema.VariableSchema.SHADOWED;
import static dev.floe.engine.schema.VariableSchema.SOURCE;
import static dev.floe.engine.schema.VariableSchema.TYPE;
import static dev.floe.engine.schema.VariableSchema.VALUE;
import static dev.floe.engine.schema.VariableSchema.WORDS;

import dev.floe.engine.schema.VariableSchema;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.state.Table;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Overrides;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Resolved;
import dev.floe.engine.variable.Setting;
import dev.floe.engine.variable.Variable;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Shows the process's variables in its state file. They lie below the file in the layers, so they cannot do it. */
public final class VariableTable implements Registry.Listener {
    private static final Table TABLE = new Table(VariableSchema.TABLE, 1024);
    private static final VariableTable INSTANCE = new VariableTable();

    private final Map<String, Long> rows = new HashMap<>();
    private final Map<Integer, Overrides> ofWorkers = new TreeMap<>();
    private boolean published;

    private VariableTable() {}

    /** Keeps the table from now on. A second call does nothing. */
    public static void publish() {
        // Making the file declares variables, which must not happen under this class's lock.
        StateFile.current();
        INSTANCE.start();
    }

    private synchronized void start() {
        if (published) return;
        published = true;
        Registry.global().listen(this);
        for (Variable<?> variable : Registry.global().variables()) declared(variable);
    }

    /** Names a worker's own values beside the origins of the process's, until the handle is closed. */
    public static Handle show(int worker, Overrides own) {
        INSTANCE.change(own, () -> INSTANCE.ofWorkers.put(worker, own));
        return () -> INSTANCE.change(own, () -> INSTANCE.ofWorkers.remove(worker));
    }

    private synchronized void change(Overrides own, Runnable change) {
        change.run();
        if (published) own.variables().forEach(this::declared);
    }

    private String origin(Resolved now) {
        StringBuilder origin = new StringBuilder(now.origin());
        ofWorkers.forEach((worker, overrides) -> {
            Resolved own = overrides.inForce(now.variable());
            if (own != null) origin.append("; worker " + worker + " has " + own.text());
        });
        return origin.toString();
    }

    @Override
    public void changed(Resolved before, Resolved after) {
        declared(after.variable());
    }

    /** Reads the value under the lock, so that the row ends up right when two threads set it at once. */
    @Override
    public synchronized void declared(Variable<?> variable) {
        Resolved now = variable.resolved();
        StringJoiner shadowed = new StringJoiner("\n");
        for (Setting setting : now.shadowed()) shadowed.add(setting.text() + " [from " + setting.origin() + "]");

        Long known = rows.get(variable.name());
        long row = known != null ? known : describe(variable);
        if (known != null) Table.edit(row);
        VALUE.set(row, now.text());
        SOURCE.set(row, now.source().label());
        ORIGIN.set(row, origin(now));
        SHADOWED.set(row, shadowed.toString());
        Table.publish(row);
    }

    private long describe(Variable<?> variable) {
        long row = TABLE.begin();
        rows.put(variable.name(), row);
        LEVEL.set(row, variable.level());
        NAME.set(row, variable.name());
        TYPE.set(row, variable.typeName());
        SCOPE.set(row, variable.scope().label());
        DEFAULT.set(row, variable.defaultText());
        ALLOWED.set(row, variable.allowed());
        WORDS.set(row, String.join(",", variable.allowedWords()));
        HELP.set(row, variable.help());
        return row;
    }
}
