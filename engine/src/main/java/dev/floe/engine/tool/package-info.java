/**
 * The tool interface, after MPI_T: a program's own view of the engine's control variables, performance variables and
 * their categories. {@code Floe.tools()} opens it. Nothing here takes or lends a buffer.
 *
 * <p>Only the engine implements these interfaces, so later releases may add methods.
 */
@NullMarked
package dev.floe.engine.tool;

import org.jspecify.annotations.NullMarked;
