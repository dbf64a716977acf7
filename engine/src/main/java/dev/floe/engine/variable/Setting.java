package dev.floe.engine.variable;

/**
 * One request that a variable have a value, as it was written.
 *
 * @param where {@code PATH:LINE}, the environment variable or the property; empty when the source says it all
 */
public record Setting(String name, String text, Source source, String where) {
    /** Gives {@code default}, {@code environment (FLOE_MCA_transport)} or {@code file (/etc/floe/x.conf:3)}. */
    public String origin() {
        return where.isEmpty() ? source.label() : source.label() + " (" + where + ")";
    }
}
