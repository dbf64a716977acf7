/** An ordered byte stream for each endpoint. */
@NullMarked
package dev.floe.engine.protocol.stream;

import org.jspecify.annotations.NullMarked;
