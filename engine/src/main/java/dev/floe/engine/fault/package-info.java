/** What happens when a process fails: the report, the error actions, the freeze, and fault injection. */
@NullMarked
package dev.floe.engine.fault;

import org.jspecify.annotations.NullMarked;
