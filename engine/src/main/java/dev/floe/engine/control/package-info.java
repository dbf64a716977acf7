/** The Unix socket through which tools change a live process, and its client. */
@NullMarked
package dev.floe.engine.control;

import org.jspecify.annotations.NullMarked;
