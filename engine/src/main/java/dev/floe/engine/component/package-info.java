/** Frameworks of components: register, select by priority, open, and close in reverse. */
@NullMarked
package dev.floe.engine.component;

import org.jspecify.annotations.NullMarked;
