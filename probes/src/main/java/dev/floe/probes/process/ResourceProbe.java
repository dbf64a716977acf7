package dev.floe.probes.process;

import dev.floe.engine.os.ProcessStatus;
import dev.floe.engine.schema.ResourceSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.CpuList;
import dev.floe.probes.os.Proc;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Learns from {@code /proc} how much processor time and memory each process takes, and where it may run. */
final class ResourceProbe {
    /** A quick reading looks at no more processes. What their bindings prove holds whatever the others' are. */
    private static final int MAX_QUICK = 512;

    private static final int MAX_BINDINGS = 4096;

    // Linux counts in hundredths of a second here, whatever its own tick is.
    private static final long MILLIS_PER_TICK = 10;

    private final Map<String, RowImage> bindings = new HashMap<>();
    private final Map<Integer, Integer> coreOfCpu = new HashMap<>();
    private final BitSet available = CpuList.parse(Proc.text("/sys/fs/cgroup/cpuset.cpus.effective")
            .or(() -> Proc.text("/sys/devices/system/cpu/online"))
            .orElse(""));

    /** Notes them in the readings, so that snapshots and other hosts carry them too. */
    void addTo(List<ProcessState> processes, Detail detail) {
        boolean quick = detail == Detail.ACTIVITY;
        int left = quick ? MAX_QUICK : processes.size();
        for (int i = 0; i < processes.size() && left > 0; i++) {
            ProcessState process = processes.get(i);
            if (!process.phase().isKnownAlive()) continue;
            left--;
            String status = Proc.text(Proc.of(process.pid(), "status")).orElse("");
            RowImage row = binding(field(status, "Cpus_allowed_list"));
            if (!quick) row = withUse(row, process.pid(), status);
            processes.set(i, process.withResources(row));
        }
    }

    private static RowImage withUse(RowImage row, long pid, String status) {
        String kibibytes = field(status, "VmRSS").replace(" kB", "");
        Optional<Long> ticks = ProcessStatus.of(pid).map(ProcessStatus::cpuTicks);
        // A process that is ending has no memory left.
        if (kibibytes.isEmpty() || ticks.isEmpty()) return row;
        return row.with(ResourceSchema.CPU_MILLIS, ticks.get() * MILLIS_PER_TICK)
                .with(ResourceSchema.AT, System.currentTimeMillis())
                .with(ResourceSchema.RESIDENT_BYTES, Long.parseLong(kibibytes) * 1024)
                .with(ResourceSchema.THREADS, Long.parseLong(field(status, "Threads")));
    }

    private RowImage binding(String cpus) {
        if (cpus.isEmpty() || available.isEmpty()) return RowImage.EMPTY;
        if (bindings.size() > MAX_BINDINGS) bindings.clear();
        return bindings.computeIfAbsent(cpus, _ -> {
            BitSet allowed = CpuList.parse(cpus);
            if (CpuList.includes(allowed, available))
                return RowImage.EMPTY
                        .with(ResourceSchema.CPUS, CpuList.format(available))
                        .with(ResourceSchema.BOUND, 0);
            return RowImage.EMPTY
                    .with(ResourceSchema.CPUS, cpus)
                    .with(ResourceSchema.BOUND, 1)
                    .with(ResourceSchema.CORES, CpuList.format(coresOf(allowed)))
                    .with(ResourceSchema.HOST_CORES, coresOf(available).cardinality());
        });
    }

    private BitSet coresOf(BitSet cpus) {
        BitSet cores = new BitSet();
        cpus.stream().forEach(cpu -> cores.set(coreOfCpu.computeIfAbsent(cpu, CpuList::coreOf)));
        return cores;
    }

    private static String field(String status, String label) {
        int start = status.indexOf("\n" + label + ":");
        if (start < 0) return "";
        int end = status.indexOf('\n', start + 1);
        return status.substring(start + label.length() + 2, end < 0 ? status.length() : end)
                .strip();
    }
}
