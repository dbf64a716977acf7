package dev.floe.cli.info;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Resolved;
import dev.floe.engine.variable.Settings;
import dev.floe.engine.variable.Source;
import dev.floe.probes.library.OwnCatalog;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InfoIT {
    @TempDir
    Path folder;

    @Test
    void jsonSaysWhereAValueCameFromAndWhatItShadows() throws IOException {
        Path file = Files.writeString(folder.resolve("mine.conf"), "memory_guard = paranoid\nbootstrap_timeout = 9s\n");
        Map<String, String> environment = Map.of("FLOE_PARAMS", file.toString(), "FLOE_MCA_memory_guard", "canary");
        JsonNode variables = Cli.json(Cli.run(environment, "info", "-c", "--json"));

        assertThat(variables)
                .allMatch(variable -> variable.get("value").isTextual()
                        && variable.get("source").isTextual());
        JsonNode guard = named(variables, "memory_guard");
        assertThat(guard.get("value").asText() + " " + guard.get("source").asText())
                .isEqualTo("canary environment");
        assertThat(guard.get("shadowed").get(0).asText()).isEqualTo("'paranoid' from file (" + file + ":1)");
        assertThat(named(variables, "bootstrap_timeout").get("origin").asText()).isEqualTo("file (" + file + ":2)");
    }

    @Test
    void aBadValueStopsItWithTwo() {
        Child.Result result = Cli.run(Map.of("FLOE_MCA_bootstrap_timeout", "banana"), "info", "-c");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err())
                .contains("banana", "bootstrap_timeout", "FLOE_MCA_")
                .hasLineCount(1);
    }

    @Test
    void theDocumentedListingIsAParameterFileWithTheSameValues() throws IOException {
        Path file = Files.writeString(folder.resolve("all.conf"), info("-cfa"));
        var loaded = OwnCatalog.registry().with(Settings.NONE.withFile(file, Source.PARAMS_FILE));

        assertThat(loaded.validate()).isEmpty();
        assertThat(loaded.get("memory_guard").source()).isEqualTo(Source.PARAMS_FILE);
        assertThat(loaded.list().stream().map(Resolved::value))
                .containsExactlyInAnyOrderElementsOf(OwnCatalog.registry().list().stream()
                        .map(Resolved::value)
                        .toList());
    }

    @Test
    void filtersAndCommentsOutDefaults() {
        assertThat(info("-CF", "MEMORY_GUARD").lines())
                .contains("# memory_guard=off")
                .allMatch(line -> line.startsWith("# memory_guard"));
        try (Handle _ = OwnCatalog.registry().override("memory_guard", "canary")) {
            assertThat(info("-CF", "memory_guard").lines()).contains("memory_guard=canary");
        }
    }

    @Test
    void paramStartsAtLevelOneAndNarrowsToComponents() {
        assertThat(json("--param", "all", "all"))
                .isNotEmpty()
                .allMatch(variable -> variable.get("level").asInt() == 1);
        assertThat(json("--param", "transport", "tcp", "--level", "9"))
                .isNotEmpty()
                .allMatch(variable -> variable.get("name").asText().startsWith("transport_tcp_"));
        assertThat(info("--param", "memory", "all", "-l", "9", "--parsable").lines())
                .contains(
                        "mca:memory:base:param:memory_guard:value:off",
                        "mca:memory:base:param:memory_guard:enumerator:value:1:canary");
    }

    @Test
    void transportsAreReallyOpened() {
        try (Handle _ = OwnCatalog.registry().override("transport_tcp_interfaces", "lo")) {
            assertThat(named(json("-d"), "tcp")
                            .at("/devices/0/attributes/addresses")
                            .asText())
                    .contains("127.0.0.1");
        }
        assertThat(info("-d", "-t", "shm"))
                .contains("Transport: shm", "intra-node")
                .doesNotContain("tcp");
        try (Handle _ = OwnCatalog.registry().override("transport", "^shm")) {
            assertThat(info("-d", "-t", "shm"))
                    .contains("excluded: left out by transport=^shm")
                    .doesNotContain("Device");
        }
    }

    @ParameterizedTest
    @CsvSource({"self, self", "intra, shm", "inter, tcp"})
    void anEndpointShowsTheEnginesChoices(String placement, String transport) {
        try (Handle _ = OwnCatalog.registry().override("protocol_eager_limit", "1k")) {
            JsonNode answer = json("-pwe", "-u", "tmsraw", "-P", placement);
            JsonNode routes = answer.at("/endpoint/routes");

            assertThat(answer.at("/endpoint/transport").asText()).isEqualTo(transport);
            assertThat(routes.findValuesAsText("service"))
                    .contains("tag", "active-message", "stream", "put", "get", "atomic");
            assertThat(routes)
                    .anyMatch(route -> route.get("protocol").asText().equals("rendezvous")
                            && route.get("minBytes").asLong() == 1025);
            assertThat(answer.at("/worker/addressBytes").asInt()).isPositive();
            assertThat(answer.at("/context/resources").toString()).contains("shm/memory");
        }
    }

    @Test
    void allHasEverySectionInEveryForm() {
        List<String> keys = List.of("version", "build", "system", "components", "transports", "variables");
        assertThat(json("--all").fieldNames()).toIterable().containsExactlyElementsOf(keys);
        assertThat(info("--all", "--parsable").lines())
                .contains("system:architecture:" + System.getProperty("os.arch"))
                .allMatch(line -> line.matches("\\w+:.*"));
        assertThat(info("--all")).contains("Version", "kernel:", "Transport: self", "parameter \"memory_guard\"");
    }

    @ParameterizedTest
    @CsvSource({
        "-t smh, Did you mean shm?",
        "--param transprot all, Did you mean transport?",
        "--level 10, 1 to 9",
        "-e -u z, no feature 'z'",
        "--pvars, add --of",
        "--of ucx --prefix /no/such, UCX not found"
    })
    void aMistakeGetsOneLine(String arguments, String message) {
        Child.Result result = Cli.call(("info " + arguments).split(" "));
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(message).hasLineCount(1);
    }

    @Test
    void aLibraryTakesTheSameSearchLevelsAndJson() {
        JsonNode variables = json(
                "--of",
                "ompi",
                "--prefix",
                Needs.library("ompi").toString(),
                "--param",
                "btl",
                "tcp",
                "-l",
                "2",
                "-F",
                "PORT");
        assertThat(variables.findValuesAsText("name"))
                .contains("btl_tcp_port_min_v4")
                .allMatch(name -> name.matches("btl_tcp_.*port.*"));
        assertThat(named(variables, "btl_tcp_port_min_v4").get("value").asText())
                .isEqualTo("1024");
    }

    private static String info(String... arguments) {
        String[] command = new String[arguments.length + 1];
        command[0] = "info";
        System.arraycopy(arguments, 0, command, 1, arguments.length);
        Child.Result result = Cli.call(command);
        assertThat(result.status()).as(result.err()).isZero();
        return result.out();
    }

    private static JsonNode json(String... arguments) {
        return Cli.json(new Child.Result(0, info(("--json " + String.join(" ", arguments)).split(" ")), ""));
    }

    private static JsonNode named(JsonNode array, String name) {
        return array.valueStream()
                .filter(item -> item.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
