package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

import java.util.Locale;

/** What became of each component. */
public final class ComponentSchema {
    /** A step in a component's life. */
    public enum State {
        REGISTERED,
        /** Left out by the framework's selection variable. */
        EXCLUDED,
        SELECTED,
        /** Said, when it was opened, that it cannot work here. */
        REJECTED,
        OPEN,
        /** Threw while it was opened or closed. */
        FAILED,
        CLOSED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static final TableSchema TABLE = new TableSchema("components");
    public static final NumberColumn PRIORITY = TABLE.number("priority", ENGINE);
    public static final NumberColumn OPEN = TABLE.number("open", ENGINE);
    public static final ChoiceColumn<State> STATE = TABLE.choice("state", State.class, ENGINE);
    public static final TextColumn FRAMEWORK = TABLE.text("framework", 48, ENGINE);
    public static final TextColumn NAME = TABLE.text("name", 48, ENGINE);
    public static final TextColumn REASON = TABLE.text("reason", 512, ENGINE);
    public static final TextColumn CLOSED_BY = TABLE.text("closedBy", 256, ENGINE);

    private ComponentSchema() {}
}
