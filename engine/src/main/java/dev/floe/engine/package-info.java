/** Where programs start: {@link dev.floe.engine.Floe}. */
@NullMarked
package dev.floe.engine;

import org.jspecify.annotations.NullMarked;
