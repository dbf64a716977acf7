package dev.floe.probes.settings;

/** A line of a file, or with line 0 something that has no lines. */
public record Place(String source, int line) {
    static final Place ENVIRONMENT = new Place("environment", 0);

    @Override
    public String toString() {
        return line == 0 ? source : source + ":" + line;
    }
}
