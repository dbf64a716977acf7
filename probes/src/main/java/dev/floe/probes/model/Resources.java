package dev.floe.probes.model;

import dev.floe.engine.schema.ResourceSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import java.util.List;

/**
 * What a process takes of its host. A number that is not known is -1, and a list is then empty. See {@link
 * ResourceSchema}.
 *
 * @param at when the processor time was read
 * @param cores known only if it is bound, as is the number of its host's cores
 */
public record Resources(
        long cpuMillis,
        long at,
        long residentBytes,
        long threads,
        String cpus,
        boolean bound,
        String cores,
        long hostCores) {
    static Resources of(StateImage image) {
        List<RowImage> rows = image.table(ResourceSchema.TABLE).rows();
        RowImage row = rows.isEmpty() ? RowImage.EMPTY : rows.getFirst();
        return new Resources(
                row.known(ResourceSchema.CPU_MILLIS).orElse(-1),
                row.known(ResourceSchema.AT).orElse(-1),
                row.known(ResourceSchema.RESIDENT_BYTES).orElse(-1),
                row.known(ResourceSchema.THREADS).orElse(-1),
                row.text(ResourceSchema.CPUS),
                row.number(ResourceSchema.BOUND) != 0,
                row.text(ResourceSchema.CORES),
                row.known(ResourceSchema.HOST_CORES).orElse(-1));
    }

    /** How many CPUs it has kept busy since an earlier reading, or -1. */
    double loadSince(Resources earlier) {
        if (cpuMillis < 0 || earlier.cpuMillis < 0 || at <= earlier.at) return -1;
        return (double) Math.max(0, cpuMillis - earlier.cpuMillis) / (at - earlier.at);
    }
}
