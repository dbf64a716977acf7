package dev.floe.cli.launch;

import java.nio.file.Path;

/** The classes made from an {@code App.java}, and the folder in which its packages begin. */
record CompiledSource(Path classes, String mainClass, Path sourceRoot) {}
