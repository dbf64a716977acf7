/**
 * The tool interface, after MPI_T: a program's own view of the engine's control variables, performance variables and
 * their categories. {@code Floe.tools()} opens it. Nothing here takes or lends a buffer.
 */
@NullMarked
package dev.floe.engine.tool;

import org.jspecify.annotations.NullMarked;
