/** Takes recordings of live processes, and saves those of killed ones. */
@NullMarked
package dev.floe.recordings.capture;

import org.jspecify.annotations.NullMarked;
