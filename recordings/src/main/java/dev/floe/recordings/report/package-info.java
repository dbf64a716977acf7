/** Merges the ranks' events into a report. */
@NullMarked
package dev.floe.recordings.report;

import org.jspecify.annotations.NullMarked;
