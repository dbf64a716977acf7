/** The read model: immutable records of processes and jobs, and every fact that is derived from them. */
@NullMarked
package dev.floe.probes.model;

import org.jspecify.annotations.NullMarked;
