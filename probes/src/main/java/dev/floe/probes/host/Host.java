package dev.floe.probes.host;

import dev.floe.probes.os.Proc;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** What the kernel says about this host and this process. A fact that it does not give is empty. */
public final class Host {
    private Host() {}

    public static String cpuModel() {
        return Proc.field("/proc/cpuinfo", "model name")
                .or(() -> Proc.field("/proc/cpuinfo", "CPU part").map(part -> "Arm part " + part))
                .orElse("unknown");
    }

    public static String cpuVendor() {
        return Proc.field("/proc/cpuinfo", "vendor_id")
                .or(() -> Proc.field("/proc/cpuinfo", "CPU implementer"))
                .orElse("unknown");
    }

    /** Such as {@code 0-7}. */
    public static String onlineCpus() {
        return Proc.text("/sys/devices/system/cpu/online").orElse("unknown");
    }

    /** The CPUs that affinity and the cpuset leave to this process. */
    public static String allowedCpus() {
        return Proc.field("/proc/self/status", "Cpus_allowed_list").orElse("unknown");
    }

    /** How many CPUs' worth of time the cgroup grants. */
    public static OptionalDouble cpuQuota() {
        return cpuQuota(
                Path.of("/sys/fs/cgroup"), Proc.text("/proc/self/cgroup").orElse(""));
    }

    /** The tightest quota of the process's cgroup and those above it, in either version of cgroups. */
    static OptionalDouble cpuQuota(Path root, String membership) {
        List<String> limits = new ArrayList<>();
        for (String line : membership.split("\n")) {
            String[] parts = line.split(":", 3);
            if (parts.length < 3
                    || !(parts[1].isEmpty() || List.of(parts[1].split(",")).contains("cpu"))) continue;
            for (Path group = Path.of(parts[2]); group != null; group = group.getParent()) {
                String folder = root.resolve(parts[1]) + "/" + group + "/";
                Proc.text(folder + "cpu.max").ifPresent(limits::add);
                Proc.text(folder + "cpu.cfs_quota_us")
                        .ifPresent(quota -> limits.add(quota + " "
                                + Proc.text(folder + "cpu.cfs_period_us").orElse("")));
            }
        }
        return limits.stream()
                .filter(limit -> limit.matches("\\d+ \\d+"))
                .map(limit -> limit.split(" "))
                .mapToDouble(limit -> Double.parseDouble(limit[0]) / Double.parseDouble(limit[1]))
                .min();
    }

    public static long memoryBytes() {
        return Proc.field("/proc/meminfo", "MemTotal")
                .map(size -> Long.parseLong(size.split(" ")[0]) * 1024)
                .orElse(0L);
    }

    /** The first CPU's caches, such as {@code L1 Data 32K}. */
    public static List<String> caches() {
        return Proc.entries("/sys/devices/system/cpu/cpu0/cache").stream()
                .filter(entry -> entry.startsWith("index"))
                .map(entry -> "/sys/devices/system/cpu/cpu0/cache/" + entry)
                .flatMap(cache -> Proc.text(cache + "/size")
                        .map(size -> "L" + Proc.text(cache + "/level").orElse("") + " "
                                + Proc.text(cache + "/type").orElse("") + " " + size)
                        .stream())
                .toList();
    }

    public static String numaNodes() {
        return Proc.text("/sys/devices/system/node/online").orElse("0");
    }

    public static String clockSource() {
        return Proc.text("/sys/devices/system/clocksource/clocksource0/current_clocksource")
                .orElse("unknown");
    }

    public static List<String> rdmaDevices() {
        return Proc.entries("/sys/class/infiniband");
    }

    /** A soft limit by its title in {@code /proc/PID/limits}; {@code Long.MAX_VALUE} when there is none. */
    static long limit(long pid, String title) {
        return Proc.field(Proc.of(pid, "limits"), title)
                .map(limits -> limits.split("\\s+")[0])
                .filter(soft -> soft.matches("\\d{1,18}"))
                .map(Long::parseLong)
                .orElse(Long.MAX_VALUE);
    }
}
