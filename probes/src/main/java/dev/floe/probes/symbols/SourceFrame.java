package dev.floe.probes.symbols;

import org.jspecify.annotations.Nullable;

/** A function, with its file and line where the binary has debug information. An unknown line is 0. */
public record SourceFrame(String function, @Nullable String file, int line) {}
