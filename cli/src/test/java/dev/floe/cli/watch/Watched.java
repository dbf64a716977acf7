package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.engine.schema.Writer;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.Finding;
import dev.floe.probes.diagnosis.Verdict;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Proc;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** A job under {@code floe watch}, and the questions that a user asks about it. */
final class Watched implements AutoCloseable {
    static final String SANITIZERS = "-fsanitize=address,undefined";

    /** Builds the monitor with them. Without tail calls it would never learn a loop. */
    static final Map<String, String> SANITIZED = Map.of(
            "FLOE_WATCH_CFLAGS",
            "-O1 -foptimize-sibling-calls -g -fno-sanitize-recover=all " + SANITIZERS,
            "ASAN_OPTIONS",
            "detect_leaks=0");

    final Child child;
    private final Path state;

    private Watched(Child child, Path state) {
        this.child = child;
        this.state = state;
    }

    static Watched start(Path folder, List<String> arguments) {
        return start(folder, Map.of(), arguments);
    }

    static Watched start(Path folder, Map<String, String> more, List<String> arguments) {
        return plain(
                folder,
                more,
                Stream.concat(Child.java(Main.class, "watch").stream(), arguments.stream())
                        .toList());
    }

    /** Runs a command in the same surroundings, without {@code floe watch} before it. */
    static Watched plain(Path folder, Map<String, String> more, List<String> command) {
        // Hung ranks spin.
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(Needs.program("nice").toString()), command.stream())
                                .toList())
                .directory(folder.toFile());
        builder.environment().putAll(Mpi.environment(folder));
        builder.environment().putAll(more);
        return new Watched(Child.start(builder), Path.of(builder.environment().get("FLOE_DIR")));
    }

    Child.Result ask(String command, String... arguments) {
        return Cli.call(Stream.concat(Stream.of(command, "--state-dir", state.toString()), Stream.of(arguments))
                .toArray(String[]::new));
    }

    JsonNode json(String command, String... arguments) {
        return Cli.json(ask(
                command,
                Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new)));
    }

    List<ProcessState> processes() {
        return new LocalSource(state)
                .read(Detail.ACTIVITY, "")
                .jobs()
                .getFirst()
                .processes();
    }

    /** Asks why until the answer has this verdict and all of these texts, and gives it. */
    String awaitWhy(String verdict, String... texts) {
        AtomicReference<String> last = new AtomicReference<>("");
        Await.until(() -> "no " + verdict + " with " + List.of(texts) + " in:\n" + last.get() + child.err(), () -> {
            assertThat(child.process().isAlive() || verdict.equals("peer-dead"))
                    .as("the job has ended: %s%s", child.out(), child.err())
                    .isTrue();
            if (FloeDirectory.stateFiles(state).isEmpty()) return false;
            Child.Result why = ask("why", "--all");
            last.set(why.out());
            if (verdict.equals("waiting")) assertThat(why.out()).doesNotContain("): deadlock");
            return why.out().contains("): " + verdict + "\n")
                    && Stream.of(texts).allMatch(why.out()::contains);
        });
        return last.get();
    }

    /** Judges every reading until the job ends, alone and with the one before, and gives how it ended. */
    Child.Result finishWithoutFalseVerdict() {
        LocalSource source = new LocalSource(state);
        Map<String, JobState> earlier = new HashMap<>();
        Await.until("the job ends", () -> {
            for (JobState job : source.read(Detail.ACTIVITY, "").jobs()) {
                if (job.processes().getFirst().writer() != Writer.MONITOR) continue;
                JobState before = Objects.requireNonNullElse(earlier.put(job.id(), job), job);
                for (Diagnosis diagnosis : List.of(Diagnosis.of(job), Diagnosis.of(before, job))) {
                    assertThat(diagnosis.verdict())
                            .as("%s", diagnosis.findings())
                            .isIn(Verdict.HEALTHY, Verdict.WAITING);
                    assertThat(diagnosis.findings())
                            .extracting(Finding::rule)
                            .doesNotContain("uncounted", "collective-mismatch", "root-mismatch");
                }
            }
            return !child.process().isAlive();
        });
        Child.Result result = child.finish();
        assertThat(earlier).as("jobs seen: %s", result).isNotEmpty();
        assertThat(FloeDirectory.stateFiles(state)).isEmpty();
        return result;
    }

    @Override
    public void close() {
        // MPICH 5 leaves its shared memory behind when it is killed.
        List<File> shared = child.process()
                .descendants()
                .flatMap(process ->
                        Proc.text(Proc.of(process.pid(), "maps")).orElse("").lines())
                .filter(line -> line.contains("/dev/shm/mpich_shm_"))
                .map(line -> new File(line.substring(line.indexOf('/'))))
                .toList();
        child.close();
        shared.forEach(File::delete);
    }
}
