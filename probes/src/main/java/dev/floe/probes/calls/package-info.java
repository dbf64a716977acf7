/** Reads the logs of a watched job's calls, and replays MPI's matching on them. */
@NullMarked
package dev.floe.probes.calls;

import org.jspecify.annotations.NullMarked;
