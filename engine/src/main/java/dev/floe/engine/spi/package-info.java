/** What a transport implements to plug into the engine. */
@NullMarked
package dev.floe.engine.spi;

import org.jspecify.annotations.NullMarked;
