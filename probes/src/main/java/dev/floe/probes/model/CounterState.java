package dev.floe.probes.model;

import dev.floe.engine.schema.CounterSchema;
import dev.floe.engine.state.RowImage;

/** A named count. */
public record CounterState(String name, long value, String help) {
    static CounterState of(RowImage row) {
        return new CounterState(
                row.text(CounterSchema.NAME), row.number(CounterSchema.VALUE), row.text(CounterSchema.HELP));
    }
}
