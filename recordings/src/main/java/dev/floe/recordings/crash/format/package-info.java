/** Reads each tool's crash reports, and joins those that describe one process. */
@NullMarked
package dev.floe.recordings.crash.format;

import org.jspecify.annotations.NullMarked;
