package dev.floe.cli.info;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds {@code info --of} against the libraries' own tools. */
class InstalledLibrariesIT {
    private static final Map<String, String> LOOPBACK = Map.of("UCX_NET_DEVICES", "lo");

    @Test
    void ucxTransportsHaveTheSpeedsAndLimitsThatUcxInfoShows() {
        String theirs = tool("ucx", LOOPBACK, "ucx_info", "-d");
        JsonNode transports = Cli.json(info("ucx", LOOPBACK, "-d", "--json"));
        assertThat(transports).hasSize(theirs.split("Transport: ", -1).length - 1);

        for (JsonNode transport : transports) {
            String start = "Transport: %s\n#         Device: %s\n"
                    .formatted(
                            transport.get("name").asText(),
                            transport.get("device").asText());
            String block =
                    theirs.substring(theirs.indexOf(start), theirs.indexOf("error handling", theirs.indexOf(start)));
            JsonNode can = transport.get("capabilities");
            assertThat(block)
                    .contains(
                            String.format(
                                    Locale.ROOT,
                                    "bandwidth: %.2f/ppn + %.2f MB/sec",
                                    can.get("sharedBandwidth").asDouble() / (1 << 20),
                                    can.get("dedicatedBandwidth").asDouble() / (1 << 20)),
                            "latency: " + Math.round(can.get("latencyNanos").asDouble()) + " ",
                            "overhead: " + Math.round(can.get("overheadNanos").asDouble()) + " ");
            assertThat(can.get("operations").fieldNames())
                    .toIterable()
                    .containsExactlyElementsOf(all(" ((?:put|get|am)_(?:short|bcopy|zcopy)):", block));
            assertThat(can.get("atomics64").valueStream().map(JsonNode::asText))
                    .containsExactlyInAnyOrderElementsOf(all("atomic_(\\w+):.*64", block));
            all("am_short: <= (\\d+)\n", block)
                    .forEach(limit ->
                            assertThat(can.at("/operations/am_short").asText()).isEqualTo(limit));
            boolean isLeftOut = transport.get("type").asText().equals("network")
                    && !transport.get("device").asText().equals("lo");
            assertThat(transport.get("selected").asBoolean()).isEqualTo(!isLeftOut);
        }
    }

    @ParameterizedTest
    @CsvSource({"t, self", "tr, intra", "te, inter"})
    void ucxEndpointsHaveTheLanesAndProtocolsThatUcxInfoShows(String features, String peer) {
        String rows = "(lane\\[.*|\\| +\\S*\\d\\.\\..*)";
        List<String> theirs = all(rows, tool("ucx", LOOPBACK, "ucx_info", "-e", "-u", features, "-P", peer));
        assertThat(all(
                        rows,
                        info("ucx", LOOPBACK, "-e", "-u", features, "-P", peer).out()))
                .isNotEmpty()
                .isEqualTo(theirs);
    }

    @Test
    void buildsAndPathsAreThoseOfTheTools() {
        JsonNode ucx = Cli.json(info("ucx", Map.of(), "-b", "--json"));
        assertThat(ucx.fieldNames())
                .toIterable()
                .contains("Configured with")
                .containsAll(all("#define (\\w+)", tool("ucx", Map.of(), "ucx_info", "-b")));

        assertThat(info("ompi", Map.of(), "--config", "--path", "sysconfdir", "--parsable", "-F", "base_help")
                        .out())
                .contains(
                        "build:Configure command line:",
                        "build:C int size:4",
                        "path:sysconfdir:" + Needs.library("ompi") + "/etc")
                .contains("mca:mca:base:param:base_help_aggregate:");
    }

    @Test
    void mpirunsVariablesAreFoundUnderPrrte() {
        assertThat(info("ompi", Map.of(), "--param", "plm", "ssh").err()).contains("--of prrte");
        assertThat(info("prrte", Map.of("PRTE_MCA_plm_ssh_args", "-x"), "--param", "plm", "ssh")
                        .out())
                .contains("\"plm_ssh_args\" (current value: \"-x\", data source: environment");
    }

    private static List<String> all(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1).strip())
                .toList();
    }

    private static Child.Result info(String subject, Map<String, String> environment, String... options) {
        String prefix =
                Needs.library(subject.equals("prrte") ? "ompi" : subject).toString();
        Stream<String> arguments =
                Stream.concat(Stream.of("info", "--of", subject, "--prefix", prefix), Stream.of(options));
        return Cli.run(environment, arguments.toArray(String[]::new));
    }

    private static String tool(String library, Map<String, String> environment, String... command) {
        command[0] = Needs.library(library).resolve("bin").resolve(command[0]).toString();
        return Child.run(environment, List.of(command)).out();
    }
}
