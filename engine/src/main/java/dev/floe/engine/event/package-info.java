/** The engine's JFR events, and the recordings that it takes of them. */
@NullMarked
package dev.floe.engine.event;

import org.jspecify.annotations.NullMarked;
