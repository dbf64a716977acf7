/** What the transports share: their selection, the worker's address and the ring. */
@NullMarked
package dev.floe.engine.transport;

import org.jspecify.annotations.NullMarked;
