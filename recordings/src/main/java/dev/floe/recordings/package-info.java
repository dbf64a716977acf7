/** What all the saved things share. */
@NullMarked
package dev.floe.recordings;

import org.jspecify.annotations.NullMarked;
