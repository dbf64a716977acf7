package dev.floe.cli.triage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.floe.cli.Cli;
import dev.floe.testing.Child;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExampleLogsTest {
    private static final Map<String, String> LOGS = new TreeMap<>();
    private static Path examples;

    @TempDir
    Path folder;

    @BeforeAll
    static void load() throws IOException, URISyntaxException {
        examples = Path.of(
                        ExampleLogsTest.class.getResource("gdb-recursion.log").toURI())
                .getParent();
        try (Stream<Path> files = Files.list(examples)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".log")).toList()) {
                LOGS.put(file.getFileName().toString().replace(".log", ""), Files.readString(file));
            }
        }
        assertThat(LOGS).hasSizeGreaterThanOrEqualTo(18);
    }

    @Test
    void everyMessLeavesEveryResultUnchanged() throws IOException {
        List<String> wrong = new ArrayList<>();
        for (Mess mess : Mess.values()) {
            for (String name : LOGS.keySet()) {
                JsonNode found = summary(triage(mess.apply(LOGS.get(name))));
                if (!found.equals(expected(name))) wrong.add("\n" + mess + " " + name + " " + found);
            }
        }
        assertThat(wrong).isEmpty();
    }

    @Test
    void readsAnyEncodingAndGzip() throws IOException {
        for (String charset : List.of("UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM")) {
            Path file = folder.resolve(charset);
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
                out.write(LOGS.get("ucx-nil-libc-top").getBytes(Charset.forName(charset)));
            }
            assertThat(summary(Cli.json(Cli.call("triage", "--json", file.toString()))))
                    .isEqualTo(expected("ucx-nil-libc-top"));
        }
    }

    @Test
    void findsEveryFormatInOneFile() throws IOException {
        List<String> frames = new ArrayList<>();
        for (String log : LOGS.values())
            frames.addAll(triage(log).get("reports").findValuesAsText("frame"));
        assertThat(triage(String.join("", LOGS.values())).get("reports").findValuesAsText("frame"))
                .isEqualTo(frames);
    }

    @Test
    void groupsOneFailureAcrossFiles() throws IOException {
        List<String> arguments = new ArrayList<>(List.of("triage"));
        for (int run = 1; run <= 5; run++) {
            String log = LOGS.get("psm-bare-symbols")
                    .replace("0x7fd5", "0x7fa" + run)
                    .replace("7420", "742" + run);
            arguments.add(Files.writeString(folder.resolve(run + ".log"), log).toString());
        }
        Child.Result result = Cli.call(arguments.toArray(String[]::new));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out())
                .contains(
                        "5 processes crashed, with 1 distinct stack",
                        "SIGSEGV in mca_mtl_ofi.so+0x2c46, under ompi_mtl_base_select");
    }

    @Test
    void hintsOnlyWhereTheEvidenceIs() throws IOException {
        Map<String, List<String>> hints = Map.ofEntries(
                Map.entry("asan-yaml-line-numbers", List.of("use-after-free")),
                Map.entry("gdb-recursion", List.of("allocation-hook-recursion")),
                Map.entry("glibc-invalid-free", List.of("heap-check")),
                Map.entry("hserr-jucx-ci-header", List.of("cleanup")),
                Map.entry("ompi-reraised-fake-address", List.of("cleanup")),
                Map.entry("ompi-sigbus-midline", List.of("shared-memory")),
                Map.entry("ucx-jvm-stolen-segv", List.of("jvm-signal")),
                Map.entry("ucx-nil-libc-top", List.of("null-pointer")),
                Map.entry("ucx-frozen-then-gdb", List.of("null-pointer")),
                Map.entry("ucx-under-jvm-handler", List.of("null-pointer")),
                Map.entry("asan-template-copy", List.of("copy-in-pack")),
                Map.entry("valgrind-ci-use-after-free", List.of("use-after-free", "cleanup")));
        for (String name : LOGS.keySet()) {
            assertThat(triage(LOGS.get(name)).at("/reports/0").findValuesAsText("rule"))
                    .as(name)
                    .isEqualTo(hints.getOrDefault(name, List.of()));
        }
        String unpacking = LOGS.get("ucx-nil-libc-top").replace("ucp_put_handler", "ucp_dt_unpack");
        assertThat(triage(unpacking).findValuesAsText("evidence"))
                .contains("__memcpy_evex_unaligned_erms under ucp_dt_unpack");
    }

    @Test
    void foldsRecursionAcrossTheGapInTheListing() throws IOException {
        JsonNode stack = triage(LOGS.get("gdb-recursion")).at("/groups/0/stack");
        assertThat(stack.findValuesAsText("function"))
                .startsWith("_intercept_mmap", "intercept_mmap", "segment_create");
        assertThat(stack.at("/0/recursionDepth").asInt()).isEqualTo(87300);
    }

    @Test
    void findsACrashAtTheEndOfALineOfNoise() throws IOException {
        assertThat(summary(triage("(+0x".repeat(500_000) + LOGS.get("ucx-nil-libc-top"))))
                .isEqualTo(expected("ucx-nil-libc-top"));
    }

    @Test
    void survivesRandomDamage() throws IOException {
        Random random = new Random(7);
        String all = String.join("", LOGS.values());
        for (int round = 0; round < 40; round++) {
            StringBuilder damaged = new StringBuilder();
            while (damaged.length() < 30_000) {
                int from = random.nextInt(all.length() - 300);
                damaged.append(all, from, from + random.nextInt(300));
            }
            assertThat(triage(damaged.toString()).has("groups")).isTrue();
        }
    }

    @Test
    void exitStatusTellsNoCrashFromUnreadable() throws IOException {
        Path calm = Files.writeString(folder.resolve("calm.log"), """
                [1700000000.1] [node01:12 :0] ucp_worker.c:1783 UCX  INFO  ep_cfg[0]: tag(tcp/lo) at 0x7f00
                Is issue #3 (the segmentation fault) fixed?
                #0  0x00007f3b18a16590 in epoll_wait () from /lib64/libc.so.6
                #1  0x0000000000401000 in main () at app.c:3
                """);
        assertThat(Cli.call("triage", calm.toString()))
                .isEqualTo(new Child.Result(
                        0, "no crash found, and no other sign of a failure" + System.lineSeparator(), ""));
        Child.Result missing = Cli.call(
                "triage", "missing.log", examples.resolve("gdb-recursion.log").toString());
        assertThat(missing.status()).isEqualTo(2);
        assertThat(missing.err()).contains("missing.log: there is no such file");
        assertThat(missing.out()).contains("SIGSEGV in _intercept_mmap");
    }

    @Test
    void readsStandardInput() {
        try (Child floe = Cli.start(Map.of(), "triage")) {
            floe.type(LOGS.get("ucx-nil-libc-top"));
            Child.Result result = floe.finish();
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.out()).contains("SIGSEGV in ucp_put_handler");
        }
    }

    private JsonNode triage(String log) throws IOException {
        return Cli.json(Cli.call(
                "triage",
                "--json",
                Files.writeString(folder.resolve("pasted.log"), log).toString()));
    }

    private static JsonNode expected(String name) throws IOException {
        return new ObjectMapper()
                .readTree(examples.resolve(name + ".expect.json").toFile());
    }

    private static JsonNode summary(JsonNode result) {
        ObjectNode summary = new ObjectMapper().createObjectNode();
        for (String key : List.of("format", "signal", "address", "frame"))
            summary.set(key, result.path("reports").path(0).get(key));
        return summary.put("reports", result.get("reports").size())
                .put("groups", result.get("groups").size());
    }
}
