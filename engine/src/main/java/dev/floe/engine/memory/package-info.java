/** The engine's private native memory, and its accounts. */
@NullMarked
package dev.floe.engine.memory;

import org.jspecify.annotations.NullMarked;
