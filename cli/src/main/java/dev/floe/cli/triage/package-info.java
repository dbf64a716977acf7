/** The command that reads crash logs. */
@NullMarked
package dev.floe.cli.triage;

import org.jspecify.annotations.NullMarked;
