/** A queue of frames in shared memory, with one writer and one reader. */
@NullMarked
package dev.floe.engine.ring;

import org.jspecify.annotations.NullMarked;
