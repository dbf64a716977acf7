/** Small rules that say why a job is stuck, with their evidence and what to do next. */
@NullMarked
package dev.floe.probes.diagnosis;

import org.jspecify.annotations.NullMarked;
