/** Reads events from JFR files, JFR's own folders and snapshots, in one form. */
@NullMarked
package dev.floe.recordings.event;

import org.jspecify.annotations.NullMarked;
