/** The shared-memory transport between processes on one host. */
@NullMarked
package dev.floe.engine.transport.shm;

import org.jspecify.annotations.NullMarked;
