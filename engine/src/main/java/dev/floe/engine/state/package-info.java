/** The state file: tables of rows in shared memory that tools read without the process's help. */
@NullMarked
package dev.floe.engine.state;

import org.jspecify.annotations.NullMarked;
