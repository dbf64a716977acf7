package dev.floe.engine.variable;

/** When a variable may change. */
public enum Scope {
    /** Fixed while a job or a worker is open. */
    READ_ONLY("read-only"),
    /** Writable at any time, in each process by itself. */
    LOCAL("local");

    private final String label;

    Scope(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
