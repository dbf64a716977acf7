/** The benchmark, {@code floe perf}. Its ranks use the engine's public API alone. */
@NullMarked
package dev.floe.cli.perf;

import org.jspecify.annotations.NullMarked;
