/** Lines of coloured text, and the boxes, graphs and tables that are made of them. It knows nothing of Floe's jobs. */
@NullMarked
package dev.floe.tui.draw;

import org.jspecify.annotations.NullMarked;
