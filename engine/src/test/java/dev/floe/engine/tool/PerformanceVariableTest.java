package dev.floe.engine.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.memory.NativeMemory;
import dev.floe.engine.memory.pool.Pool;
import dev.floe.engine.state.Counter;
import dev.floe.engine.state.ErrorLog;
import dev.floe.engine.tool.PerformanceVariable.Kind;
import dev.floe.engine.tool.internal.ToolInterface;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PerformanceVariableTest {
    @AutoClose
    private final Tools tools = ToolInterface.open();

    private final Session session = tools.newSession();

    private Measurement measure(String name) {
        return session.measure(tools.performanceVariable(name));
    }

    @Test
    void errorsAreCountedEvenWhenTheirRowsGiveWay() {
        Measurement errors = measure("process_errors");
        errors.start();
        for (int peer = 0; peer < 600; peer++) ErrorLog.record("test-many", peer, "failed");
        assertThat(errors.read()).isGreaterThanOrEqualTo(600);
    }

    @Test
    void aCategoryLeadsToItsVariablesAndASessionResetsThem() {
        Counter rings = Counter.named("bell_rings", "Rings.");
        Category bell = tools.categories().stream()
                .filter(category -> category.name().equals("bell"))
                .findAny()
                .orElseThrow();
        assertThat(bell.performanceVariables()).map(PerformanceVariable::help).containsExactly("Rings.");
        Measurement measurement = session.measure(bell.performanceVariables().getFirst());
        session.startAll();
        rings.add(5);
        session.resetAll();
        rings.add(2);
        assertThat(measurement.read()).isEqualTo(2);
    }

    @Test
    void eachSessionCountsOnlyWhileItIsStarted() {
        Counter knocks = Counter.named("door_knocks", "Knocks.");
        Measurement mine = measure("door_knocks");
        Measurement theirs = tools.newSession().measure(mine.variable());
        knocks.add(1);
        session.startAll();
        theirs.start();
        knocks.add(10);
        mine.start();
        mine.stop();
        knocks.add(100);
        mine.start();
        knocks.add(1000);

        assertThat(mine.readAndReset()).isEqualTo(1010);
        knocks.add(5);
        assertThat(List.of(mine.read(), theirs.read(), knocks.value())).containsExactly(5L, 1115L, 1116L);

        session.close();
        assertThatThrownBy(mine::read)
                .isInstanceOf(StaleHandleException.class)
                .hasMessageContainingAll("door_knocks", "session was closed by", "PerformanceVariableTest.java:");
        assertThat(theirs.read()).isEqualTo(1115);
    }

    @Test
    void aWatermarkIsResetForOneMeasurementOnly() {
        try (Pool pool = new Pool("saucers", 64, 8, 8, 8)) {
            int kept = pool.acquire();
            useAtOnce(pool, 5);
            Measurement peak = measure("pool_saucers_peak");
            Measurement headroom = measure("pool_saucers_headroom");
            Measurement theirs = tools.newSession().measure(peak.variable());

            assertThat(peak.readAndReset()).isEqualTo(6);
            session.resetAll();
            assertThat(List.of(peak.read(), headroom.read(), theirs.read())).containsExactly(1L, 7L, 6L);
            useAtOnce(pool, 3);
            theirs.reset();
            useAtOnce(pool, 1);
            assertThat(List.of(peak.readAndReset(), headroom.read(), theirs.read()))
                    .containsExactly(4L, 4L, 2L);
            pool.release(kept);
            assertThat(peak.read()).isEqualTo(1);
            assertThat(measure("pool_saucers_peak").read()).isEqualTo(6);
            assertThatThrownBy(measure("pool_saucers_in_use")::reset).hasMessageContaining("continuous");
        }
    }

    private static void useAtOnce(Pool pool, int count) {
        int[] elements = IntStream.range(0, count).map(_ -> pool.acquire()).toArray();
        for (int element : elements) pool.release(element);
    }

    @Test
    void anAccountsWatermarkSeesWhatCameAndWentSinceItsReset() {
        NativeMemory.allocate("sugar", 500, 8).close();
        Measurement peak = measure("memory_sugar_peak");
        assertThat(peak.readAndReset()).isEqualTo(500);
        NativeMemory.allocate("sugar", 70, 8).close();
        assertThat(peak.read()).isEqualTo(70);
    }

    @Test
    void aPoolsVariablesFollowItAndKeepTheirPlaceWhenItCloses() {
        List<PerformanceVariable> before = tools.performanceVariables();
        Pool pool = new Pool("tea cups", 64, 8, 4, 8);
        int kept = pool.acquire();
        pool.release(pool.acquire());
        Measurement inUse = measure("pool_tea_cups_in_use");

        assertThat(inUse.read()).isEqualTo(1);
        assertThat(measure("pool_tea_cups_capacity").read()).isEqualTo(4);
        assertThat(measure("pool_tea_cups_usage").readDouble()).isEqualTo(0.25);
        assertThat(measure("pool_tea_cups_peak").read()).isEqualTo(2);
        assertThat(measure("pool_tea_cups_headroom").read()).isEqualTo(6);
        assertThatThrownBy(inUse::start).hasMessageContaining("continuous");
        assertThat(tools.performanceVariables())
                .extracting(PerformanceVariable::kind)
                .contains(Kind.values());

        measure("pool_tea_cups_exhausted").start();
        pool.release(kept);
        pool.close();
        session.stopAll();
        assertThatThrownBy(inUse::read).hasMessageContainingAll("no longer valid", "tea cups");
        assertThat(tools.performanceVariables())
                .containsSequence(before)
                .element(inUse.variable().index())
                .isEqualTo(inUse.variable());
    }
}
