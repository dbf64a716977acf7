/** Finds Floe processes, on this host and on others, and resolves the target that a user names. */
@NullMarked
package dev.floe.probes.process;

import org.jspecify.annotations.NullMarked;
