/** The views of {@code floe top}. Each draws a part of the read model, and computes no fact of its own. */
@NullMarked
package dev.floe.tui.view;

import org.jspecify.annotations.NullMarked;
