/** Reads faults and stacks from outside a process, and drives debuggers. */
@NullMarked
package dev.floe.probes.debug;

import org.jspecify.annotations.NullMarked;
