/** How threads wait for requests: spinning, sleeping, stalls, flushes and the progress thread. */
@NullMarked
package dev.floe.engine.protocol.waiting;

import org.jspecify.annotations.NullMarked;
