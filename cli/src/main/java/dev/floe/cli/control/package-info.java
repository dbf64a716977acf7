/** The command that changes a live process's variables. */
@NullMarked
package dev.floe.cli.control;

import org.jspecify.annotations.NullMarked;
