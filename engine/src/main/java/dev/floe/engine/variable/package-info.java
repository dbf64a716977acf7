/** Settings in the manner of Open MPI's MCA variables: declaration, parsing, precedence and origin. */
@NullMarked
package dev.floe.engine.variable;

import org.jspecify.annotations.NullMarked;
