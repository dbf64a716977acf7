package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.MONITOR;

/** What the arguments of MPI calls mean: the library's constants, and the datatypes that the program has committed. */
public final class HandleSchema {
    /** Which parameters a value can be given to. */
    public enum Kind {
        DATATYPE,
        /** Any other handle. */
        OBJECT,
        RANK,
        TAG,
        BUFFER,
        STATUS
    }

    public static final TableSchema TABLE = new TableSchema("handles");

    public static final ChoiceColumn<Kind> KIND = TABLE.choice("kind", Kind.class, MONITOR);
    public static final NumberColumn VALUE = TABLE.number("value", MONITOR);

    /** Where a derived datatype was committed. */
    public static final NumberColumn SITE_ID = TABLE.number("siteId", MONITOR);

    public static final NumberColumn EXTENT = TABLE.number("extent", MONITOR);
    public static final NumberColumn TRUE_LOWER_BOUND = TABLE.number("trueLowerBound", MONITOR);
    public static final NumberColumn TRUE_EXTENT = TABLE.number("trueExtent", MONITOR);

    /** Empty for a derived datatype. */
    public static final TextColumn NAME = TABLE.text("name", 40, MONITOR);

    private HandleSchema() {}
}
