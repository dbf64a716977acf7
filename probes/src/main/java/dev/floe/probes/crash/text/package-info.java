/** Finds the parts of a log that may hold a crash, and undoes what pasting did to them. */
@NullMarked
package dev.floe.probes.crash.text;

import org.jspecify.annotations.NullMarked;
