/** {@code floe demo}, and the programs that it runs. */
@NullMarked
package dev.floe.cli.demo;

import org.jspecify.annotations.NullMarked;
