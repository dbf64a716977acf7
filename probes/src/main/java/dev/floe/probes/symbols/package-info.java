/** Turns addresses and mangled names into source positions, through the host's binary tools. */
@NullMarked
package dev.floe.probes.symbols;

import org.jspecify.annotations.NullMarked;
