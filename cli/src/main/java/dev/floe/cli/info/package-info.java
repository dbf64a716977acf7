/** {@code floe info}: answers {@code ucx_info} and {@code ompi_info} questions about Floe or an installed library. */
@NullMarked
package dev.floe.cli.info;

import org.jspecify.annotations.NullMarked;
