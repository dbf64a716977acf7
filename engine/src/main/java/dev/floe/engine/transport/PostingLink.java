package dev.floe.engine.transport;

import dev.floe.engine.spi.Link;

/** A link that gives each frame to the network at once. Its flush sends nothing, and only looks for completions. */
public interface PostingLink extends Link {}
