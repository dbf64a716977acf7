/** Frames, and what can be told from a stack of them. */
@NullMarked
package dev.floe.probes.crash.stack;

import org.jspecify.annotations.NullMarked;
