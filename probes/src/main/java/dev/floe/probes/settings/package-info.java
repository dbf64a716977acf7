/** Finds wrong settings in the environment, parameter files, job scripts and running jobs. */
@NullMarked
package dev.floe.probes.settings;

import org.jspecify.annotations.NullMarked;
