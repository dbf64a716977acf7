/** Reads each tool's crash reports, and joins those that describe one process. */
@NullMarked
package dev.floe.probes.crash.format;

import org.jspecify.annotations.NullMarked;
