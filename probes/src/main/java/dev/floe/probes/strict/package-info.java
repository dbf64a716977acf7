/** Holds the logged calls of a job to the rules of the MPI standard. */
@NullMarked
package dev.floe.probes.strict;

import org.jspecify.annotations.NullMarked;
