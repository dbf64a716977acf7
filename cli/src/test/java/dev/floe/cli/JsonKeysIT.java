package dev.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.interactive.LiveJob;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many JSON keys are the names of a record's components, which a rename would change unnoticed. */
class JsonKeysIT {
    private static final String KEPT = "src/test/resources/formats/1/";
    private static final String SNAPSHOT = KEPT + "stall.snapshot";
    private static final Path PROMISED = Path.of("src/test/resources/json-keys.txt");
    private static final List<String> QUERIES = List.of(
            "ps " + SNAPSHOT,
            "inspect " + SNAPSHOT,
            "why " + SNAPSHOT,
            "explain --size 8 " + SNAPSHOT,
            "stacks " + SNAPSHOT,
            "report " + KEPT + "recording",
            "triage --no-resolve src/test/resources/dev/floe/cli/triage/ucx-jvm-stolen-segv.log",
            "info -v -c -w -e",
            "perf -n 10 -w 0 --bind none",
            "soak --duration 0s --seed 1",
            "doctor");

    private final Set<String> keys = new TreeSet<>();

    @Test
    void everyPromisedKeyIsStillThere(@TempDir Path folder) throws IOException {
        for (String query : QUERIES) ask(query.split(" "));
        ask(
                "check",
                Files.writeString(folder.resolve("job.sh"), "export FLOE_MCA_transprot=shm\n")
                        .toString());
        String state = "--state-dir=" + folder.resolve("state");
        try (LiveJob job = LiveJob.start(folder, 2)) {
            String before = folder.resolve("before.snapshot").toString();
            Cli.call("snapshot", state, "-o", before);
            ask("set", state, "fault_freeze_timeout", "9min");
            ask("diff", state, before, "stencil");
            // A launcher that sees its ranks die removes their files.
            Child.signal(job.launcher().pid(), "STOP");
            job.launcher().process().descendants().forEach(ProcessHandle::destroyForcibly);
            Await.until(
                    "the ranks are dead",
                    () -> ask("clean", state, "--dry-run").toString().contains(".state"));
        }
        assertThat(keys).containsAll(Files.readAllLines(PROMISED));
    }

    private JsonNode ask(String... words) {
        JsonNode answer = Cli.json(
                Cli.call(Stream.concat(Stream.of(words), Stream.of("--json")).toArray(String[]::new)));
        collect(words[0] + " ", answer);
        return answer;
    }

    private void collect(String path, JsonNode node) {
        if (node.isArray()) node.forEach(element -> collect(path + "[]", element));
        node.properties().forEach(field -> {
            keys.add(path + "." + field.getKey());
            collect(path + "." + field.getKey(), field.getValue());
        });
    }
}
