package dev.floe.engine.event;

/**
 * One protocol's traffic with one peer, as events name it.
 *
 * @param connection 0 between two ranks; else a number that both ends share, since their peer numbers are their own
 */
public record Flow(int worker, int peer, int connection, String service, String protocol) {}
