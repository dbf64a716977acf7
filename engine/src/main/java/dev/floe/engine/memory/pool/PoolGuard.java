package dev.floe.engine.memory.pool;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.memory.guard.AllocationTrace;
import dev.floe.engine.memory.guard.Canary;
import dev.floe.engine.memory.guard.CorruptionScan;
import dev.floe.engine.memory.guard.GuardMode;
import dev.floe.engine.memory.guard.GuardVariables;
import dev.floe.engine.os.Raw;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;

/** Watches one pool: a red zone between neighbouring elements, poison in free ones, and who had each. */
final class PoolGuard {
    // A trace costs microseconds. The first few explain a small program, and do not slow a long one.
    private static final int CANARY_TRACES = 512;
    private static final int MAX_QUARANTINED = 4096;

    private final Pool pool;
    private final GuardMode mode;
    private final int elementBytes;
    private final long zoneBytes;
    private final long quarantineLimit;
    private final Queue<Integer> quarantine = new ArrayDeque<>();
    private AllocationTrace[] acquired = {};
    private AllocationTrace[] released = {};
    private int traces;

    PoolGuard(Pool pool, GuardMode mode, int elementBytes, int alignment) {
        this.pool = pool;
        this.mode = mode;
        this.elementBytes = elementBytes;
        zoneBytes = Raw.alignUp((long) elementBytes + Canary.ZONE_BYTES, alignment) - elementBytes;
        quarantineLimit = mode == GuardMode.PARANOID
                ? Math.min(MAX_QUARANTINED, GuardVariables.QUARANTINE.get() / elementBytes)
                : 0;
    }

    long zoneBytes() {
        return zoneBytes;
    }

    void added(int index) {
        if (index >= acquired.length) {
            acquired = Arrays.copyOf(acquired, 2 * index + 1);
            released = Arrays.copyOf(released, 2 * index + 1);
        }
        long address = pool.addressAt(index);
        Canary.RED_ZONE.fill(address - zoneBytes, elementBytes + 2 * zoneBytes);
        Canary.POISON.fill(address, elementBytes);
    }

    void acquiring(int index) {
        if (!Canary.POISON.covers(pool.addressAt(index), elementBytes)) throw violation();
        note(acquired, index);
    }

    /** Gives the element that may be used again now, which under quarantine is an older one, or -1. */
    int releasing(int index) {
        long address = pool.addressAt(index);
        if (!zonesAreWhole(address)) throw violation();
        Canary.POISON.fill(address, elementBytes);
        note(released, index);
        if (quarantineLimit == 0) return index;
        quarantine.add(index);
        return quarantine.size() > quarantineLimit ? quarantine.remove() : -1;
    }

    /** Ends the oldest quarantine early, so that a guarded pool runs out no sooner than another; or gives -1. */
    int pardon() {
        return quarantine.isEmpty() ? -1 : quarantine.remove();
    }

    void check() {
        for (int index = 0; index < pool.capacity(); index++) {
            long address = pool.addressAt(index);
            boolean poisoned = pool.isHeld(index) || Canary.POISON.covers(address, elementBytes);
            if (!poisoned || !zonesAreWhole(address)) throw violation();
        }
    }

    String acquiredAt(int index) {
        return acquired[index].site();
    }

    String history(int index) {
        if (acquired[index] == null) return "";
        String text = acquired[index].line("element " + index + " was acquired");
        if (pool.isHeld(index) || acquired[index].equals(AllocationTrace.UNKNOWN)) return text;
        return text + released[index].line("element " + index + " was released");
    }

    private void note(AllocationTrace[] log, int index) {
        if (mode == GuardMode.PARANOID) {
            log[index] = AllocationTrace.capture(mode);
        } else if (traces < CANARY_TRACES) {
            traces++;
            log[index] = AllocationTrace.capture(mode);
        } else {
            log[index] = AllocationTrace.UNKNOWN;
        }
    }

    private boolean zonesAreWhole(long address) {
        return Canary.RED_ZONE.covers(address - zoneBytes, zoneBytes)
                && Canary.RED_ZONE.covers(address + elementBytes, zoneBytes);
    }

    private FloeException violation() {
        List<CorruptionScan.Piece> pieces = new ArrayList<>();
        for (int index = 0; index < pool.capacity(); index++) {
            long start = pool.addressAt(index);
            long end = start + elementBytes;
            String label = "element " + index + " of " + pool + " (" + elementBytes + " bytes)";
            pieces.add(new CorruptionScan.Piece(
                    label, start - zoneBytes, start, end, end + zoneBytes, pool.isHeld(index), history(index)));
        }
        pieces.sort(Comparator.comparingLong(CorruptionScan.Piece::start));
        return Faults.violation(CorruptionScan.describe(pieces));
    }
}
