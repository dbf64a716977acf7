/**
 * The interfaces, values and exceptions that programs use.
 *
 * <p>Programs implement {@link Payload}, {@link Reduction} and the functional interfaces; a later release adds only
 * default methods to those. Only the engine implements the other types, which may gain any method. Every enum may
 * gain constants, so give a {@code switch} over one a {@code default}.
 */
@NullMarked
package dev.floe.engine.api;

import org.jspecify.annotations.NullMarked;
