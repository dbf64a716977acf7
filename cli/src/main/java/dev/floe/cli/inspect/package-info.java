/** The commands that read state files: ps, inspect, why, explain and clean. */
@NullMarked
package dev.floe.cli.inspect;

import org.jspecify.annotations.NullMarked;
