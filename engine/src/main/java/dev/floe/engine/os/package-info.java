/** The operating system: libc calls, raw memory, mappings, sockets, waiting and the clock. */
@NullMarked
package dev.floe.engine.os;

import org.jspecify.annotations.NullMarked;
