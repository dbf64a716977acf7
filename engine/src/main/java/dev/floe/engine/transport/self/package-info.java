/** The transport from a worker to itself. */
@NullMarked
package dev.floe.engine.transport.self;

import org.jspecify.annotations.NullMarked;
