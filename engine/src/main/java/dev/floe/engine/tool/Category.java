package dev.floe.engine.tool;

import java.util.List;

/**
 * The variables whose names begin with a framework's or a component's name. Safe on any thread. Its lists are copies
 * that only grow; they throw {@link StaleHandleException} when the category is no longer valid.
 */
public interface Category extends ToolItem {
    /** Gives its control variables, those of its subcategories included. */
    List<ControlVariable> controlVariables();

    /** Gives its performance variables, those of its subcategories included. */
    List<PerformanceVariable> performanceVariables();

    /** Gives a framework's components, which appear when the first job or worker opens. */
    List<Category> subcategories();
}
