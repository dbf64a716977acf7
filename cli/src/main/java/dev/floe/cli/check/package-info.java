/** {@code floe check}: finds wrong settings in the environment, parameter files and job scripts. */
@NullMarked
package dev.floe.cli.check;

import org.jspecify.annotations.NullMarked;
