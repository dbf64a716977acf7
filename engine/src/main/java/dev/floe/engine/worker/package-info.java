/** Workers, endpoints and listeners: the protocols and transports put together behind the public interfaces. */
@NullMarked
package dev.floe.engine.worker;

import org.jspecify.annotations.NullMarked;
