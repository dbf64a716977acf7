/** Calls live processes through their control sockets. */
@NullMarked
package dev.floe.probes.control;

import org.jspecify.annotations.NullMarked;
