/**
 * The tables and columns of a process's state, declared once. The engine writes by them, the tools read by them, and
 * the monitor's C header is generated from them. Files describe themselves, so columns and choices may be added, but
 * never renamed or given another meaning.
 */
@NullMarked
package dev.floe.engine.schema;

import org.jspecify.annotations.NullMarked;
