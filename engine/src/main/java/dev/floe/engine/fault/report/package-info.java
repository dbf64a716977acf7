/** The text of a fault report: stacks and source lines. */
@NullMarked
package dev.floe.engine.fault.report;

import org.jspecify.annotations.NullMarked;
