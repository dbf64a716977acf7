/** Builds the monitor that {@code floe watch} loads into native MPI processes. Its C source is in {@code src/main/c}. */
@NullMarked
package dev.floe.probes.monitor;

import org.jspecify.annotations.NullMarked;
