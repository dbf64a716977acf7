package dev.floe.engine.schema;

/** A column of a table. */
public sealed interface Column permits NumberColumn, TextColumn, ChoiceColumn {
    String name();

    /** The room that it takes in a row. */
    default int bytes() {
        return Long.BYTES;
    }
}
