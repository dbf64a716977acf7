/** Registered regions, which peers may access. */
@NullMarked
package dev.floe.engine.memory.region;

import org.jspecify.annotations.NullMarked;
