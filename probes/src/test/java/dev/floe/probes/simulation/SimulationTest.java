package dev.floe.probes.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dfloe.seeds=N} and {@code -Dfloe.liveSeeds=N} run more seeds, and {@code -Dfloe.seed=S} starts at one that failed. */
class SimulationTest {
    private static final long FIRST = Long.getLong("floe.seed", 0);
    private static final int SEEDS = Integer.getInteger("floe.seeds", 300);
    private static final int LIVE_SEEDS = Integer.getInteger("floe.liveSeeds", 100);
    private static final int MAX_COMPLAINTS = 20;

    private final PrintStream err = System.err;

    @BeforeEach
    void hideWarningsOfUnmatchedMessages() {
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    }

    @AfterEach
    void restoreWarnings() {
        System.setErr(err);
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void theEngineAndWhyAgreeWithTheModel() {
        Map<String, Long> tally = onVirtualThread(() ->
                runAll(SEEDS, seed -> Simulation.run(seed, Bug.NONE).tally()));
        if (SEEDS < 300) return;
        assertThat(tally)
                .containsKeys("jobs finished", "jobs stuck", "ranks killed", "connections cut")
                .containsKeys(
                        "requests failed as TRUNCATED", "requests failed as CANCELLED", "requests failed as ACCESS")
                .containsKeys(
                        "requests failed as BUFFER",
                        "requests failed as NO_MEMORY",
                        "handlers and callbacks that threw")
                .containsKeys("frames through rings", "collectives done", "thread-safe jobs", "user code that blocked")
                .containsKeys("clients served", "clients served after they had gone", "clients that died")
                .containsKeys("sends from a callback during a wait", "sends from a future during a wait")
                .containsKeys("sends from a handler during a wait", "sends from a listener during a wait")
                .containsKeys("non-blocking collectives done", "stuck jobs proved deadlocked")
                .containsKeys("stuck jobs with a possible or partial deadlock")
                .containsKeys(
                        "requests failed for descriptors",
                        "requests failed for shared memory",
                        "memory listeners that threw");
    }

    // There a switch to a collective's coroutine needs no system call.
    private static <T> T onVirtualThread(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> {
                    Thread thread = Thread.ofVirtual().unstarted(task);
                    // Each worker would search the whole class path for plug-ins.
                    thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
                    thread.start();
                })
                .join();
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void jobsAndClientsOnRealThreadsLoseNothing() {
        Map<String, Long> tally = runAll(LIVE_SEEDS, LiveRun::run);
        if (LIVE_SEEDS < 100) return;
        assertThat(tally)
                .containsKeys("plain jobs", "thread-safe jobs", "collectives", "callbacks that blocked and threw")
                .containsKeys("clients served", "clients served after they had gone");
    }

    private static Map<String, Long> runAll(int seeds, LongFunction<Map<String, Long>> run) {
        Map<String, Long> tally = new TreeMap<>();
        List<AssertionError> complaints = new ArrayList<>();
        for (long seed = FIRST; seed < FIRST + seeds && complaints.size() < MAX_COMPLAINTS; seed++) {
            try {
                run.apply(seed).forEach((what, count) -> tally.merge(what, count, Long::sum));
            } catch (AssertionError e) {
                System.out.println(e.getMessage());
                complaints.add(e);
            }
        }
        if (!complaints.isEmpty()) throw complaints.getFirst();
        System.out.println(seeds + " seeds: " + tally);
        return tally;
    }

    @Test
    void aSeedReplaysStepForStep() {
        for (long seed = 0; seed < 20; seed++) {
            Simulation.Outcome first = Simulation.run(seed, Bug.NONE);
            // The JVM's own threads open files too, and may take the last descriptor.
            if (!first.tally().containsKey("turns out of descriptors"))
                assertThat(Simulation.run(seed, Bug.NONE)).isEqualTo(first);
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void aPlantedBugIsFoundAndFoundAgain(Bug bug) {
        long seed = LongStream.range(0, 100)
                .filter(each -> complaint(each, bug) != null)
                .findFirst()
                .orElseThrow();
        assertThat(complaint(seed, bug)).startsWith("seed " + seed).isEqualTo(complaint(seed, bug));
        assertThat(complaint(seed, Bug.NONE)).isNull();
    }

    private static String complaint(long seed, Bug bug) {
        try {
            Simulation.run(seed, bug);
            return null;
        } catch (AssertionError e) {
            return e.getMessage();
        }
    }
}
