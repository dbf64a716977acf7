/** Finds where the time of an MPI job went, from the logs of its calls. */
@NullMarked
package dev.floe.recordings.profile;

import org.jspecify.annotations.NullMarked;
