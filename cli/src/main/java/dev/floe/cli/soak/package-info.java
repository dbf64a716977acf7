/** {@code floe soak}: checked traffic among processes that are killed, stopped, cut off and starved of shared memory. */
@NullMarked
package dev.floe.cli.soak;

import org.jspecify.annotations.NullMarked;
