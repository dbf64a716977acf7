/** The registration cache. */
@NullMarked
package dev.floe.engine.memory.cache;

import org.jspecify.annotations.NullMarked;
