/** {@code floe doctor}: finds what on this host will hurt a job. */
@NullMarked
package dev.floe.cli.doctor;

import org.jspecify.annotations.NullMarked;
