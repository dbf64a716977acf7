package dev.floe.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.floe.cli.Cli;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each folder of the resources has a script or a parameter file, and model-labelled answers in {@code expect.json}. */
class SettingsCasesIT {
    private static final Path CASES = Path.of("src/test/resources/dev/floe/cli/check");

    static List<Path> cases() throws IOException {
        try (Stream<Path> folders = Files.list(CASES)) {
            return folders.filter(Files::isDirectory).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void failsForTheRightSettingsAndNoOthers(Path folder) throws IOException {
        JsonNode expected =
                new ObjectMapper().readTree(folder.resolve("expect.json").toFile());
        List<String> words = new ArrayList<>(List.of("check", "--json", "--prefix"));
        words.add(Needs.library(expected.get("library").asText()).toString());
        for (String word : texts(expected.get("args")))
            words.add(word.startsWith("-") ? word : folder.resolve(word).toString());
        Child.Result result = Cli.call(words.toArray(String[]::new));

        String failing = words.contains("--strict") ? "error|warning" : "error";
        List<JsonNode> findings = Cli.json(result)
                .valueStream()
                .filter(finding -> finding.get("severity").asText().matches(failing))
                .toList();
        List<String> names = texts(expected.get("names"));
        assertThat(result.status())
                .as(result.out())
                .isEqualTo(expected.get("faulty").asBoolean() ? 1 : 0);
        assertThat(findings)
                .allSatisfy(finding -> assertThat(finding.get("name").asText().replace("OMPI_MCA_", ""))
                        .isIn(names));
        assertThat(names).allSatisfy(name -> assertThat(findings.toString()).contains(name));
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
