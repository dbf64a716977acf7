package dev.floe.engine.memory.pool;

import java.util.ArrayList;
import java.util.List;

/** The marks by which an element's handle names its pool. They repeat only when more pools are open than marks exist. */
final class PoolTags {
    static final int COUNT = 256;

    private static final List<List<String>> USERS = new ArrayList<>();
    private static int last;

    static {
        for (int tag = 0; tag < COUNT; tag++) USERS.add(new ArrayList<>(0));
    }

    private PoolTags() {}

    // Going round keeps a closed pool's handles recognisable for as long as possible.
    static synchronized int take(String pool) {
        int best = (last + 1) % COUNT;
        for (int step = 2; step <= COUNT; step++) {
            int tag = (last + step) % COUNT;
            if (USERS.get(tag).size() < USERS.get(best).size()) best = tag;
        }
        USERS.get(best).add(pool);
        last = best;
        return best;
    }

    static synchronized void giveBack(int tag, String pool) {
        USERS.get(tag).remove(pool);
    }

    static synchronized String describe(int tag) {
        return USERS.get(tag).isEmpty() ? "no open pool" : String.join(" or ", USERS.get(tag));
    }
}
