package dev.floe.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import dev.floe.cli.fuzz.FuzzTarget.Kind;
import dev.floe.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Briefly, all parsers together. {@code -Dfloe.fuzz.seconds=600} gives each of them a run of its own, and
 * {@code -Dfloe.fuzz.parsers=LOG,STATE} chooses among them.
 */
class FuzzTest {
    private static final int SECONDS = Integer.getInteger("floe.fuzz.seconds", 0);
    private static final String CHOSEN = System.getProperty("floe.fuzz.parsers", "");

    // Tracing every comparison helps to guess a magic value, but makes these several times slower.
    private static final Set<Kind> UNTRACED = EnumSet.of(Kind.FRAMES, Kind.STATE, Kind.SNAPSHOT, Kind.LOG);

    @TempDir
    Path folder;

    static List<List<Kind>> runs() {
        List<Kind> kinds = CHOSEN.isEmpty()
                ? List.of(Kind.values())
                : Stream.of(CHOSEN.split(",")).map(Kind::valueOf).toList();
        return SECONDS == 0 ? List.of(kinds) : kinds.stream().map(List::of).toList();
    }

    @ParameterizedTest
    @MethodSource("runs")
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void nothingCrashesHangsOrFillsTheHeap(List<Kind> kinds) throws IOException, InterruptedException {
        String parsers = kinds.stream().map(Kind::name).collect(Collectors.joining(" "));
        List<String> command = new ArrayList<>(Child.java(
                Jazzer.class,
                "--target_class=" + FuzzTarget.class.getName(),
                "--target_args=" + folder + " " + parsers,
                "--instrumentation_includes=dev.floe.engine.**:dev.floe.probes.**:dev.floe.recordings.**",
                "--custom_hook_includes=dev.floe.**",
                Collections.disjoint(kinds, UNTRACED) ? "--trace=all" : "--trace=cov",
                "--reproducer_path=target",
                "-artifact_prefix=target/",
                "-seed=1",
                "-timeout=60",
                "-print_final_stats=1",
                SECONDS == 0 ? "-runs=500" : "-max_total_time=" + SECONDS,
                Files.createDirectory(folder.resolve("corpus")).toString()));
        command.add(1, "-Xmx256m");
        if (SECONDS > 0) command.remove("-XX:TieredStopAtLevel=1");
        try (Child fuzzer =
                Child.start(Map.of("FLOE_DIR", folder.resolve("state").toString()), command)) {
            fuzzer.process().waitFor(SECONDS, TimeUnit.SECONDS);
            Child.Result result = fuzzer.finish();
            List<String> lines = (result.out() + result.err())
                    .lines()
                    .filter(line -> !line.matches("INFO: Instrumented.*|#\\d+\\s+(NEW|REDUCE).*"))
                    .toList();
            assertThat(result.status()).as(String.join("\n", lines)).isZero();
            assertThat(lines).anyMatch(line -> line.contains("DONE"));
            lines.stream()
                    .filter(line -> line.contains("DONE"))
                    .forEach(line -> System.out.println(parsers + " " + line));
        }
    }
}
