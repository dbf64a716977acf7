package dev.floe.engine.component;

import dev.floe.engine.state.NumberColumn;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TextColumn;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Resolved;
import dev.floe.engine.variable.Setting;
import dev.floe.engine.variable.Variable;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Shows the process's variables in its state file. They lie below the file in the layers, so they cannot do it. */
public final class VariableTable implements Registry.Listener {
    private static final Table TABLE = new Table("variables", 1024);
    private static final NumberColumn LEVEL = TABLE.number("level");
    private static final NumberColumn HIDDEN = TABLE.number("hidden");
    private static final TextColumn NAME = TABLE.text("name", 80);
    private static final TextColumn TYPE = TABLE.text("type", 16);
    private static final TextColumn SCOPE = TABLE.text("scope", 16);
    private static final TextColumn SOURCE = TABLE.text("source", 16);
    private static final TextColumn VALUE = TABLE.text("value", 320);
    private static final TextColumn ORIGIN = TABLE.text("origin", 320);
    private static final TextColumn DEFAULT = TABLE.text("default", 96);
    private static final TextColumn ALLOWED = TABLE.text("allowed", 160);
    private static final TextColumn WORDS = TABLE.text("words", 128);
    private static final TextColumn HELP = TABLE.text("help", 448);
    private static final TextColumn SHADOWED = TABLE.text("shadowed", 416);
    private static final VariableTable INSTANCE = new VariableTable();

    private final Map<String, Long> rows = new HashMap<>();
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
        ORIGIN.set(row, now.origin());
        SHADOWED.set(row, shadowed.toString());
        Table.publish(row);
    }

    private long describe(Variable<?> variable) {
        long row = TABLE.begin();
        rows.put(variable.name(), row);
        LEVEL.set(row, variable.level());
        HIDDEN.set(row, variable.isHidden() ? 1 : 0);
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
