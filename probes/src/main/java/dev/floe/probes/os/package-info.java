/** What the probes ask of the operating system: files of the kernel, other programs, and threads. A few helpers that all of them share are here too. */
@NullMarked
package dev.floe.probes.os;

import org.jspecify.annotations.NullMarked;
