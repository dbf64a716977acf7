package dev.floe.probes.model;

import dev.floe.engine.state.StateImage;

/**
 * One state file, and what was observed of its process. Snapshots and other hosts carry exactly this.
 *
 * @param readAt epoch milliseconds, by the clock of the process's own host
 * @param via the name by which its host was reached; empty for this host
 */
public record Reading(StateImage image, Phase phase, long readAt, String path, String via) {}
