/** Starts ranks: a whole job on this host, or one rank under another launcher. */
@NullMarked
package dev.floe.cli.launch;

import org.jspecify.annotations.NullMarked;
