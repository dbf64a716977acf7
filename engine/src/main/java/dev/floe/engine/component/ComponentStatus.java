package dev.floe.engine.component;

import dev.floe.engine.schema.ComponentSchema.State;

/**
 * What became of a component.
 *
 * @param reason why it is excluded, rejected or failed; otherwise empty
 */
public record ComponentStatus(String framework, String name, int priority, State state, String reason) {}
