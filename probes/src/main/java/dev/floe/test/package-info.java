/** Runs parallel programs in unit tests. It is the only package outside the engine that programs may use. */
@NullMarked
package dev.floe.test;

import org.jspecify.annotations.NullMarked;
