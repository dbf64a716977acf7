/** Says what crashed, where, in how many processes, and what to try. */
@NullMarked
package dev.floe.probes.crash;

import org.jspecify.annotations.NullMarked;
