package dev.floe.engine.tool;

/** What variables and categories share. These methods are safe on any thread, and work on a stale item too. */
public interface ToolItem {
    /** Gives the place in the list of its kind, which is the same for as long as the process lives. */
    int index();

    /** Gives the name, which is unique among items of its kind. */
    String name();

    /**
     * Tells whether the item can be used. It cannot while its component or pool is closed, nor ever again after the last
     * opening of the tool interface was closed.
     */
    boolean isValid();
}
