package dev.floe.probes.crash.cause;

import dev.floe.probes.crash.format.Crash;
import java.util.Set;

/**
 * A crashed process, with the log that reports it.
 *
 * @param hints the rules of the hints that fit it
 */
public record LoggedCrash(String log, Crash crash, Set<String> hints) {}
