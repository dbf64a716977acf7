/** Text for people and for shells. */
@NullMarked
package dev.floe.engine.text;

import org.jspecify.annotations.NullMarked;
