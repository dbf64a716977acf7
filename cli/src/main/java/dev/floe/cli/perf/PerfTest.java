package dev.floe.cli.perf;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.variable.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The tests, under {@code ucx_perftest}'s names where it has them. */
enum PerfTest {
    TAG_LAT("tagged ping-pong", setup -> new TagLatency(setup, false)),
    TAG_BW("tagged bandwidth and message rate", setup -> new TagBandwidth(setup, false)),
    TAG_SYNC_LAT("ping-pong with synchronous sends", setup -> new TagLatency(setup, true)),
    TAG_SYNC_BW("bandwidth with synchronous sends", setup -> new TagBandwidth(setup, true)),
    TAG_POSTED("a match among --depth posted receives", setup -> new Matching(setup, true)),
    TAG_UNEXPECTED("a match among --depth unexpected messages", setup -> new Matching(setup, false)),
    UCP_AM_LAT("active message ping-pong", setup -> new Messages(setup, true)),
    UCP_AM_BW("active message bandwidth and rate", setup -> new Messages(setup, false)),
    STREAM_LAT("stream ping-pong", setup -> new Streaming(setup, true)),
    STREAM_BW("stream bandwidth", setup -> new Streaming(setup, false)),
    UCP_PUT_LAT("put ping-pong", RemoteMemory.PutLatency::new),
    UCP_PUT_BW("put bandwidth and rate", RemoteMemory.PutBandwidth::new),
    UCP_GET("get", RemoteMemory.Get::new),
    UCP_ADD("atomic add rate", setup -> new Atomics(setup, Atomics.Kind.ADD)),
    UCP_FADD("atomic fetch-and-add", setup -> new Atomics(setup, Atomics.Kind.FETCH_ADD)),
    UCP_SWAP("atomic swap", setup -> new Atomics(setup, Atomics.Kind.SWAP)),
    UCP_CSWAP("atomic compare-and-swap", setup -> new Atomics(setup, Atomics.Kind.COMPARE_SWAP)),
    BARRIER("barrier of all ranks", setup -> new Collective(setup, Collective.Kind.BARRIER)),
    BROADCAST("broadcast to all ranks", setup -> new Collective(setup, Collective.Kind.BROADCAST)),
    ALLREDUCE("sum of longs over all ranks", setup -> new Collective(setup, Collective.Kind.ALLREDUCE));

    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // The factories hold no state.
    private final Function<Setup, Bench> factory;

    PerfTest(String description, Function<Setup, Bench> factory) {
        this.description = description;
        this.factory = factory;
    }

    /** Also takes the names of UCX's transport-level tests, such as {@code am_lat} and {@code fadd}. */
    static PerfTest named(String name) {
        String wanted = name.equalsIgnoreCase("add_mr") ? "add" : name;
        for (PerfTest test : values()) {
            if (test.label().equalsIgnoreCase(wanted) || test.label().equalsIgnoreCase("ucp_" + wanted)) return test;
        }
        List<String> labels = Arrays.stream(values()).map(PerfTest::label).toList();
        throw new FloeException(
                "There is no test '" + name + "'." + Names.suggestion(name, labels) + " --list shows them all.");
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    String description() {
        return description;
    }

    Bench create(Setup setup) {
        return factory.apply(setup);
    }

    boolean isCollective() {
        return this == BARRIER || this == BROADCAST || this == ALLREDUCE;
    }

    void checkSize(long size) {
        boolean atomic = this == UCP_ADD || this == UCP_FADD || this == UCP_SWAP || this == UCP_CSWAP;
        String allowed = "";
        if (atomic && size != 4 && size != 8) allowed = "4 or 8";
        if (this == ALLREDUCE && size % 8 != 0) allowed = "a multiple of 8";
        if ((this == UCP_PUT_LAT || this == STREAM_LAT || this == STREAM_BW) && size == 0) allowed = "at least 1";
        if (!allowed.isEmpty())
            throw new FloeException(label() + " needs a size of " + allowed + " bytes, not " + size + ".");
    }
}
