/** The kinds of frame that workers exchange, and what a link is before and after its use. */
@NullMarked
package dev.floe.engine.protocol.wire;

import org.jspecify.annotations.NullMarked;
