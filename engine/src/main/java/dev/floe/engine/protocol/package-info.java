/** Requests, peers and the frames between them: what tags, active messages, streams and remote memory share. */
@NullMarked
package dev.floe.engine.protocol;

import org.jspecify.annotations.NullMarked;
