/** Learns a process's rank from whatever launched it, and exchanges the ranks' addresses. */
@NullMarked
package dev.floe.engine.bootstrap;

import org.jspecify.annotations.NullMarked;
