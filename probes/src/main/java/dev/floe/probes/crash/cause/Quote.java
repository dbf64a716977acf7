package dev.floe.probes.crash.cause;

/** A line of a log, without its prefixes. */
public record Quote(String log, long line, String text) {}
