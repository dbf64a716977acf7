/** What the commands share: output, tables, JSON and colour. */
@NullMarked
package dev.floe.cli.kit;

import org.jspecify.annotations.NullMarked;
