/** Names the cause of a failed job from the messages in its logs. The messages are listed in {@code signatures.txt}. */
@NullMarked
package dev.floe.probes.crash.cause;

import org.jspecify.annotations.NullMarked;
