/** Barrier, broadcast, reductions and the other operations in which every rank of a group takes part. */
@NullMarked
package dev.floe.engine.collective;

import org.jspecify.annotations.NullMarked;
