/** The TCP transport, and the handshake that keeps strangers out. */
@NullMarked
package dev.floe.engine.transport.tcp;

import org.jspecify.annotations.NullMarked;
