/** The commands for a failed or hanging job: stacks, attach, resume and kill. */
@NullMarked
package dev.floe.cli.debug;

import org.jspecify.annotations.NullMarked;
