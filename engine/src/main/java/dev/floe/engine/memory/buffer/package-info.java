/** The buffers that a worker allocates, and the shared heap behind them. */
@NullMarked
package dev.floe.engine.memory.buffer;

import org.jspecify.annotations.NullMarked;
