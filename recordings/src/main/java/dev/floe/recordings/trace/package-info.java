/** Writes events as a timeline for Perfetto. */
@NullMarked
package dev.floe.recordings.trace;

import org.jspecify.annotations.NullMarked;
