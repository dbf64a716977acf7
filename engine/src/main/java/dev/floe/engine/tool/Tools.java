package dev.floe.engine.tool;

import java.util.List;

/**
 * One opening of the tool interface. Every method is safe on any thread.
 *
 * <p>Openings are counted, and independent of jobs and workers: they may come before a join, outlast a close, and
 * overlap in any order. Variables, categories and sessions work until the last opening is closed; after that they throw
 * {@link StaleHandleException}.
 *
 * <p>Each list is a copy, in which an item's place is its index. Lists grow at their ends as the engine makes pools,
 * counters and components. No index moves while the process lives: what has been closed keeps its place, and says that
 * it is not valid.
 */
public interface Tools extends AutoCloseable {
    /** Gives every control variable. */
    List<ControlVariable> controlVariables();

    /**
     * Finds a control variable by its name or a synonym.
     *
     * @throws dev.floe.engine.api.ConfigurationException for an unknown name; it suggests the nearest
     */
    ControlVariable controlVariable(String name);

    /** Gives every performance variable that has existed at this or an earlier look. */
    List<PerformanceVariable> performanceVariables();

    /**
     * Finds a performance variable by its name.
     *
     * @throws dev.floe.engine.api.FloeException for an unknown name; it suggests the nearest
     */
    PerformanceVariable performanceVariable(String name);

    /** Gives every category: frameworks such as {@code transport}, and components such as {@code transport_shm}. */
    List<Category> categories();

    /** Starts a session, whose measurements are independent of every other session's. */
    Session newSession();

    /** Ends this opening. A second call does nothing. */
    @Override
    void close();
}
