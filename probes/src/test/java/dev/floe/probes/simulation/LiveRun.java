package dev.floe.probes.simulation;

import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A job with a listener and its clients, on real threads, rings and sockets. The seed decides the settings, the programs
 * and what the users' code does, but not the timing. Every request must succeed, with the right bytes, in time.
 */
final class LiveRun {
    static final byte[] SECRET = {4, 2};
    /** The ranks and the clients use the same few tags. */
    static final int TAGS = 3;

    private static final int MAX_CLIENTS = 4;

    final long seed;
    final int size;
    final boolean threadSafe;
    final List<LiveClient> clients = new ArrayList<>();

    private final Map<String, String> settings = new TreeMap<>();
    private final Map<String, Long> tally = new ConcurrentHashMap<>();

    private LiveRun(long seed) {
        this.seed = seed;
        Dice dice = new Dice(seed);
        size = 1 + dice.below(4);
        threadSafe = dice.percent(40);
        int budget = dice.oneOf(0, 4000, 1 << 24, 1 << 24);
        int eagerLimit = dice.oneOf(256, 65_536, 65_536);
        settings.put("transport", dice.percent(15) ? "self,tcp" : "self,shm,tcp");
        settings.put("transport_shm_ring_size", dice.percent(70) ? "16k" : "256k");
        settings.put("protocol_tag_unexpected_budget", Integer.toString(budget));
        settings.put("protocol_eager_limit", Integer.toString(eagerLimit));
        // Strict turns the fast paths off.
        settings.put("memory_leaks", dice.percent(25) ? "strict" : "warn");
        // The ranks outnumber the cores.
        settings.put("worker_spin_time", "0us");
        settings.put("worker_yield_time", "0us");
        int count = dice.percent(50) ? 1 + dice.below(MAX_CLIENTS) : 0;
        for (int i = 0; i < count; i++) clients.add(new LiveClient(this, i, dice, budget > 4000 && dice.percent(50)));
    }

    static Map<String, Long> run(long seed) {
        LiveRun run = new LiveRun(seed);
        try {
            Ranks.run(run.size, run.settings, run.threadSafe, rank -> new LiveRank(run, rank).play());
        } catch (AssertionError e) {
            throw new AssertionError("seed " + seed + " " + run.settings + ": " + e.getMessage(), e);
        }
        run.count(run.threadSafe ? "thread-safe jobs" : "plain jobs");
        return run.tally;
    }

    /** Random bytes, of a length near one where the protocol changes. */
    static MemorySegment data(Dice dice) {
        int length = Math.max(0, dice.oneOf(0, 8, 8, 8, 16, 48, 256, 2048, 16_384, 70_000) + dice.oneOf(-1, 0, 0, 1));
        return Call.BYTES.asSlice(dice.below(1 << 20), length);
    }

    static void requireBytes(MemorySegment actual, MemorySegment expected, String what) {
        Model.require(actual.mismatch(expected) < 0, what + " has wrong bytes");
    }

    void count(String what) {
        tally.merge(what, 1L, Long::sum);
    }
}
