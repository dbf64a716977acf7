/** Calls users' functions when memory comes or goes. */
@NullMarked
package dev.floe.engine.memory.hook;

import org.jspecify.annotations.NullMarked;
