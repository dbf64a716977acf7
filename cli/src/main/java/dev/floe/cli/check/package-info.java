/** {@code floe check}. */
@NullMarked
package dev.floe.cli.check;

import org.jspecify.annotations.NullMarked;
