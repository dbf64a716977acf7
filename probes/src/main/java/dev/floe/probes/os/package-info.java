/** What the probes ask of the operating system: files of the kernel, other programs, and threads. */
@NullMarked
package dev.floe.probes.os;

import org.jspecify.annotations.NullMarked;
