/** What is built into the engine, for the root package and for tools. */
@NullMarked
package dev.floe.engine.catalog;

import org.jspecify.annotations.NullMarked;
