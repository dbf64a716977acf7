/** Writes the files of the release archive that are made from the commands. */
@NullMarked
package dev.floe.cli.packaging;

import org.jspecify.annotations.NullMarked;
