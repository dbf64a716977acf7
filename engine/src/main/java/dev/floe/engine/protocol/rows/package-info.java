/** What a worker tells the tools: its rows in the state file, its errors and its last operations. */
@NullMarked
package dev.floe.engine.protocol.rows;

import org.jspecify.annotations.NullMarked;
