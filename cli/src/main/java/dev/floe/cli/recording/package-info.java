/** The commands that take and read recordings and snapshots. */
@NullMarked
package dev.floe.cli.recording;

import org.jspecify.annotations.NullMarked;
