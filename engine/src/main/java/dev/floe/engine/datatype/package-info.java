/** Derived datatypes: scattered memory described once, and sent or received as one sequence of bytes. */
@NullMarked
package dev.floe.engine.datatype;

import org.jspecify.annotations.NullMarked;
