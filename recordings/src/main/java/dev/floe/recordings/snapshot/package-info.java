/** Saves a job in one file, reads it back, and compares two. */
@NullMarked
package dev.floe.recordings.snapshot;

import org.jspecify.annotations.NullMarked;
