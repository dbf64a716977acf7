/**
 * What a transport implements to plug into the engine.
 *
 * <p>A transport implements {@link TransportProvider}, {@link Transport} and {@link Link}, and perhaps
 * {@link Peer.Source}; a later release adds only default methods to those. Only the engine implements {@link Peer} and
 * {@link TransportContext}, which may gain any method.
 */
@NullMarked
package dev.floe.engine.spi;

import org.jspecify.annotations.NullMarked;
