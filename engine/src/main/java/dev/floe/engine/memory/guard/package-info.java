/** Canaries, poison and leak reports, which find misuse of memory. */
@NullMarked
package dev.floe.engine.memory.guard;

import org.jspecify.annotations.NullMarked;
