/** Pools of off-heap elements of one size. */
@NullMarked
package dev.floe.engine.memory.pool;

import org.jspecify.annotations.NullMarked;
