/** {@code floe top}: the loop that reads jobs, takes keys and draws frames. */
@NullMarked
package dev.floe.tui;

import org.jspecify.annotations.NullMarked;
