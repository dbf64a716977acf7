/** Reads the jobs that top shows, and acts on them. */
@NullMarked
package dev.floe.tui.job;

import org.jspecify.annotations.NullMarked;
