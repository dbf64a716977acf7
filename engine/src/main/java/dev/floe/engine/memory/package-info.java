/** Native memory: accounts, pools, user buffers, guards, memory events and the registration cache. */
@NullMarked
package dev.floe.engine.memory;

import org.jspecify.annotations.NullMarked;
