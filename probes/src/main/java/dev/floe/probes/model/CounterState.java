package dev.floe.probes.model;

import dev.floe.engine.schema.CounterSchema;
import dev.floe.engine.schema.SiteSchema;
import dev.floe.engine.state.RowImage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A named count. */
public record CounterState(String name, long value, String help) {
    static CounterState of(RowImage row) {
        return new CounterState(
                row.text(CounterSchema.NAME), row.number(CounterSchema.VALUE), row.text(CounterSchema.HELP));
    }

    /** A process's own counters, and for a watched one its calls and its time in MPI. */
    static List<CounterState> allOf(ProcessState process) {
        List<CounterState> counters = new ArrayList<>();
        process.rows(CounterSchema.TABLE).forEach(row -> counters.add(of(row)));
        Map<String, Long> calls = new TreeMap<>();
        for (RowImage site : process.rows(SiteSchema.TABLE))
            calls.merge(site.text(SiteSchema.CALL), site.number(SiteSchema.CALLS), Long::sum);
        calls.forEach((call, count) -> counters.add(new CounterState(call, count, "Calls.")));
        process.timeInMpi()
                .share()
                .ifPresent(share -> counters.add(new CounterState(
                        "time_in_mpi_percent",
                        Math.round(100 * share),
                        "The share of the time since MPI_Init spent inside MPI, from samples.")));
        return counters;
    }
}
