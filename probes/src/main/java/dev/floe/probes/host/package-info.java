/** Describes this host, and tries out what jobs need of it. */
@NullMarked
package dev.floe.probes.host;

import org.jspecify.annotations.NullMarked;
