/** The commands that converse: the shell, {@code top} and completion. */
@NullMarked
package dev.floe.cli.interactive;

import org.jspecify.annotations.NullMarked;
