/** Active messages: data that is handed to a handler as it arrives. */
@NullMarked
package dev.floe.engine.protocol.am;

import org.jspecify.annotations.NullMarked;
