package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

import dev.floe.engine.api.Region;

/** The regions of the registration caches. */
public final class RegionSchema {
    public static final TableSchema TABLE = new TableSchema("regions");
    public static final TextColumn CACHE = TABLE.text("cache", 48, ENGINE);
    public static final TextColumn NAME = TABLE.text("name", 104, ENGINE);
    public static final NumberColumn ADDRESS = TABLE.number("address", ENGINE);
    public static final NumberColumn LENGTH = TABLE.number("length", ENGINE);
    public static final NumberColumn REFERENCES = TABLE.number("references", ENGINE);
    public static final ChoiceColumn<Region.Access> ACCESS = TABLE.choice("access", Region.Access.class, ENGINE);
    /** Where the program last registered it. */
    public static final TextColumn SITE = TABLE.text("site", 192, ENGINE);

    private RegionSchema() {}
}
