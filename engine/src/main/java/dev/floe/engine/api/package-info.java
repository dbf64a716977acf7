/** The interfaces, values and exceptions that programs use. */
@NullMarked
package dev.floe.engine.api;

import org.jspecify.annotations.NullMarked;
