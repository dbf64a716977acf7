package dev.floe.engine.variable;

/** Where a value comes from. A later source overrides an earlier one. */
public enum Source {
    DEFAULT("default"),
    SYSTEM_FILE("file"),
    USER_FILE("file"),
    PARAMS_FILE("file"),
    ENVIRONMENT("environment"),
    PROPERTY("property"),
    COMMAND_LINE("command line"),
    API("api"),
    RUNTIME("set");

    private final String label;

    Source(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
