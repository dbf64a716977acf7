package dev.floe.probes.os;

import dev.floe.engine.text.Text;
import java.util.BitSet;

/** Lists of CPUs as Linux writes them, such as {@code 0-3,8}. */
public final class CpuList {
    /** The most that a kernel can be built for. A damaged snapshot may name more. */
    private static final int MAX_CPUS = 8192;

    private CpuList() {}

    /** Leaves out what is no CPU or range. */
    public static BitSet parse(String list) {
        return Ranges.parse(list, MAX_CPUS);
    }

    public static String format(BitSet cpus) {
        return Text.ranges(cpus.stream().boxed().toList());
    }

    public static boolean includes(BitSet whole, BitSet part) {
        return part.stream().allMatch(whole::get);
    }

    /** Stands for the core that a CPU is a hardware thread of: its first CPU. */
    public static int coreOf(int cpu) {
        BitSet siblings = parse(Proc.text("/sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list")
                .orElse(""));
        return siblings.isEmpty() ? cpu : siblings.nextSetBit(0);
    }
}
