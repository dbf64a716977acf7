/** Moves the data of a large message once its receive is known. */
@NullMarked
package dev.floe.engine.protocol.rendezvous;

import org.jspecify.annotations.NullMarked;
