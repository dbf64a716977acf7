/** Tag matching, with eager and rendezvous sends. */
@NullMarked
package dev.floe.engine.protocol.tag;

import org.jspecify.annotations.NullMarked;
