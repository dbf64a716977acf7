package dev.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Many JSON keys are the names of a record's components, which a rename would change unnoticed. */
class JsonKeysTest {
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
            "perf -n 10 -w 0 --bind none");

    @Test
    void everyPromisedKeyIsStillThere() throws IOException {
        Set<String> keys = new TreeSet<>();
        for (String query : QUERIES) {
            String[] words = (query + " --json").split(" ");
            collect(words[0] + " ", Cli.json(Cli.call(words)), keys);
        }
        assertThat(keys).containsAll(Files.readAllLines(PROMISED));
    }

    private static void collect(String path, JsonNode node, Set<String> keys) {
        if (node.isArray()) node.forEach(element -> collect(path + "[]", element, keys));
        node.properties().forEach(field -> {
            keys.add(path + "." + field.getKey());
            collect(path + "." + field.getKey(), field.getValue(), keys);
        });
    }
}
