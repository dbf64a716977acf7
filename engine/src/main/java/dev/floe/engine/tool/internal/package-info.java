/** The tool interface's implementation, over the registry of variables and the rows of the state file. */
@NullMarked
package dev.floe.engine.tool.internal;

import org.jspecify.annotations.NullMarked;
