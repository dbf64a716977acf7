package dev.floe.cli.perf;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the ranks are to measure. It travels to them as their arguments.
 *
 * @param iterations -1 to measure for {@code nanos} instead
 * @param warmUp -1 to warm up until the JIT has settled
 */
record Workload(
        List<PerfTest> tests,
        List<Long> sizes,
        long iterations,
        long nanos,
        long warmUp,
        int window,
        int depth,
        double percentile,
        boolean check,
        boolean cold,
        boolean heap,
        boolean mixed) {

    List<String> arguments() {
        return Stream.of(
                        join(tests),
                        join(sizes),
                        iterations,
                        nanos,
                        warmUp,
                        window,
                        depth,
                        percentile,
                        check,
                        cold,
                        heap,
                        mixed)
                .map(String::valueOf)
                .toList();
    }

    private static String join(List<?> values) {
        return values.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    static Workload of(String... arguments) {
        Iterator<String> next = List.of(arguments).iterator();
        return new Workload(
                Stream.of(next.next().split(",")).map(PerfTest::valueOf).toList(),
                Stream.of(next.next().split(",")).map(Long::valueOf).toList(),
                Long.parseLong(next.next()),
                Long.parseLong(next.next()),
                Long.parseLong(next.next()),
                Integer.parseInt(next.next()),
                Integer.parseInt(next.next()),
                Double.parseDouble(next.next()),
                Boolean.parseBoolean(next.next()),
                Boolean.parseBoolean(next.next()),
                Boolean.parseBoolean(next.next()),
                Boolean.parseBoolean(next.next()));
    }
}
