package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Main;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The pools, caches, variables and transports of real MPI and UCP programs. */
class WatchedInsidesIT {
    @TempDir
    Path folder;

    /** What makes an MPI send through UCX, also within a host. */
    private static Map<String, String> overUcx(Mpi mpi) {
        return new HashMap<>(
                mpi.isOpenMpi()
                        ? Map.of(
                                "OMPI_MCA_pml", "ucx",
                                "OMPI_MCA_pml_ucx_tls", "any",
                                "OMPI_MCA_pml_ucx_devices", "any",
                                "OMPI_MCA_pml_ucx_request_leak_check", "1")
                        : Map.of("MPIR_CVAR_NOLOCAL", "1"));
    }

    /** Two ranks, of which only the second has this setting. */
    private static List<String> withOddRank(Mpi mpi, String setting, String... program) {
        List<String> command = new ArrayList<>(mpi.launch(1, program));
        command.addAll(List.of(":", "-n", "1", "env", setting));
        command.addAll(List.of(program));
        return command;
    }

    private static List<JsonNode> named(JsonNode rows, String name) {
        return rows.valueStream()
                .filter(row -> row.get("name").asText().equals(name))
                .toList();
    }

    private static List<String> column(List<JsonNode> rows, String key) {
        return rows.stream().map(row -> row.get(key).asText()).toList();
    }

    private static void awaitColumn(Watched job, String section, String name, String key, String... values) {
        Await.until(
                () -> "no " + List.of(values) + " in " + job.ask("inspect", section),
                () -> column(named(job.json("inspect", section), name), key).equals(List.of(values)));
    }

    private static void awaitExplanation(Watched job, String text) {
        Await.until(
                () -> "no " + text + " in " + job.ask("explain"),
                () -> job.ask("explain").out().contains(text));
    }

    private Child.Result finish(Watched job) throws IOException {
        Files.createFile(folder.resolve("go"));
        Child.Result result = job.child.finish();
        assertThat(result.status()).as("%s", result).isZero();
        return result;
    }

    @ParameterizedTest
    @EnumSource
    void poolsVariablesAndLeaksOverUcx(Mpi mpi) throws IOException {
        List<String> command = withOddRank(mpi, "UCX_RNDV_THRESH=4k", mpi.compile("insides.c"), "leak");
        try (Watched job = Watched.start(folder, overUcx(mpi), command)) {
            job.child.awaitOutput("ready");
            awaitColumn(job, "pools", "ucp_requests", "inUse", "300", "303");
            assertThat(named(job.json("inspect", "pools"), "ucp_requests")).allSatisfy(pool -> {
                assertThat(pool.get("capacity").asInt()).isEqualTo(384);
                assertThat(pool.get("chunks").asInt()).isEqualTo(3);
            });
            assertThat(named(job.json("inspect", "caches"), "ucp_rcache")).hasSize(2);

            JsonNode explained = job.json("explain", "insides:1", "--size", "4k");
            assertThat(explained.get("layer").asText()).isEqualTo(mpi.isOpenMpi() ? "pml ucx" : "netmod ucx");
            assertThat(explained.get("transport").asText()).matches("(sysv|posix)/memory.*");
            assertThat(explained.get("protocol").asText()).startsWith("rendezvous");
            assertThat(job.json("explain", "insides:0", "--size", "4k")
                            .get("protocol")
                            .asText())
                    .contains("eager");
            assertThat(job.ask("why").out()).doesNotContain("tcp-fallback");

            JsonNode differences = job.json("inspect", "differences");
            assertThat(differences.findValuesAsText("name")).containsOnly("UCX_RNDV_THRESH");
            assertThat(differences.findValuesAsText("source")).containsExactly("default", "environment");
            // Open MPI 5 keeps this one in a stack frame that has long been reused.
            assertThat(job.ask("set", "pml_ucx_multi_send_nb", "1").status()).isEqualTo(2);
            assertThat(job.ask("top", "--once", "--view", "pools").out())
                    .contains("ucp_requests", "CHUNKS", "300 MPI_Irecv at insides.c:");

            Child.Result result = finish(job);
            assertThat(result.out()).contains("last 299");
            assertThat(result.err()).containsOnlyOnce("rank 1 did not return all objects to the pool ucp_requests");
            JsonNode leaks = job.json("inspect", "leaks");
            assertThat(leaks.findValuesAsText("site")).containsExactly(Mpi.line("insides.c", "forgotten"));
            assertThat(leaks.findValuesAsText("objects")).containsExactly("3");
            assertThat(job.ask("why").out()).contains("): healthy", "pool-leak").doesNotContain("unseen");
            job.ask("clean");
            assertThat(folder.resolve("state")).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @EnumSource
    void variablesAreListedSetAndSaved(Mpi mpi) throws IOException {
        String writable = mpi.isOpenMpi() ? "coll_tuned_bcast_algorithm_segmentsize" : "MPIR_CVAR_BCAST_SHORT_MSG_SIZE";
        String fixed = mpi.isOpenMpi() ? "btl_base_include" : "MPIR_CVAR_COLL_ALIAS_CHECK";
        Map<String, String> environment = Map.of((mpi.isOpenMpi() ? "OMPI_MCA_" : "") + writable, "2048");
        Path saved = folder.resolve("job.snapshot");
        try (Watched job = Watched.start(folder, environment, mpi.launch(2, mpi.compile("insides.c")))) {
            job.child.awaitOutput("ready");
            awaitExplanation(
                    job,
                    switch (mpi) {
                        case OPEN_MPI_4 -> "rank 1 over btl vader, with pml ob1";
                        case OPEN_MPI_5 -> "rank 1 over btl sm, with pml ob1";
                        case MPICH_4 -> "with netmod ucx";
                        case MPICH_5 -> "rank 1 over MPICH's shared memory";
                    });
            JsonNode variables = job.json("inspect", "vars");
            assertThat(column(named(variables, writable), "value")).containsExactly("2048", "2048");
            assertThat(column(named(variables, writable), "source")).containsOnly("environment");
            assertThat(variables.size()).isGreaterThan(600);
            assertThat(job.json("inspect", "differences")).isEmpty();

            assertThat(job.ask("set", "insides:1", writable, "8k").out())
                    .isEqualTo("rank 1: " + writable + " = 8192 (was 2048)\n");
            for (List<String> refused : List.of(
                    List.of(writable, "banana", "Bad value"),
                    List.of(writable, "8g", "Bad value"),
                    List.of(writable + "x", "1", "Did you mean " + writable),
                    List.of(mpi.isOpenMpi() ? "pml" : "MPIR_CVAR_CH4_NETMOD", "x", "is read-only"))) {
                Child.Result result = job.ask("set", refused.get(0), refused.get(1));
                assertThat(result.status()).isEqualTo(2);
                assertThat(result.err()).contains(refused.get(2));
            }
            if (!mpi.isOpenMpi()) {
                assertThat(job.ask("set", "MPIR_CVAR_BCAST_INTRA_ALGORITHM", "99")
                                .err())
                        .contains("Bad value");
                assertThat(job.ask("set", "MPIR_CVAR_BCAST_INTRA_ALGORITHM", "1")
                                .status())
                        .isZero();
            }
            assertThat(job.ask("top", "--once", "--view", "vars").out()).contains(fixed);
            assertThat(job.ask("snapshot", "-o", saved.toString()).status()).isZero();
            assertThat(finish(job).err()).doesNotContain("floe");
            assertThat(folder.resolve("state")).isEmptyDirectory();

            JsonNode differences = job.json("inspect", saved.toString(), "differences");
            assertThat(differences.findValuesAsText("value")).containsExactly("2048", "8192");
            assertThat(differences.findValuesAsText("source")).containsExactly("environment", "set");
            assertThat(named(job.json("inspect", saved + ":1", "vars"), fixed)).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void fallingBackToTcpIsAFinding(Mpi mpi) throws IOException {
        Map<String, String> environment = switch (mpi) {
            case OPEN_MPI_4 -> Map.of("OMPI_MCA_btl", "self,tcp", "OMPI_MCA_btl_tcp_if_include", "lo");
            case OPEN_MPI_5 ->
                Map.of(
                        "OMPI_MCA_pml",
                        "cm",
                        "OMPI_MCA_mtl",
                        "ofi",
                        "OMPI_MCA_mtl_ofi_provider_include",
                        "tcp;ofi_rxm",
                        "FI_PROVIDER",
                        "tcp;ofi_rxm");
            case MPICH_4 -> Map.of("UCX_TLS", "self,tcp");
            case MPICH_5 -> Map.of("MPIR_CVAR_NOLOCAL", "1", "MPIR_CVAR_CH4_NETMOD", "ofi", "FI_PROVIDER", "tcp");
        };
        String way = switch (mpi) {
            case OPEN_MPI_4 -> "pml ob1 uses btl tcp";
            case OPEN_MPI_5 -> "mtl ofi uses provider tcp";
            case MPICH_4 -> "netmod ucx uses tcp/lo";
            case MPICH_5 -> "netmod ofi uses provider tcp";
        };
        try (Watched job = Watched.start(folder, environment, mpi.launch(2, mpi.compile("insides.c")))) {
            job.child.awaitOutput("ready");
            job.awaitWhy("healthy", "tcp-fallback: ranks 0-1", way, "within one host");
            assertThat(job.json("explain").get("tcpFallback").asBoolean()).isTrue();
            if (environment.containsKey("FI_PROVIDER")) {
                assertThat(column(named(job.json("inspect", "vars"), "FI_PROVIDER"), "origin"))
                        .containsExactly("environment", "environment");
            }
            // Over TCP, MPICH 4.0 sometimes hangs in MPI_Finalize, watched or not.
            if (mpi != Mpi.MPICH_4) finish(job);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4"})
    void aRunningJobIsCheckedWatchedOrNot(Mpi mpi) throws IOException {
        List<String> command = withOddRank(mpi, "UCX_TSL=tcp", mpi.compile("insides.c"));
        try (Watched job = mpi.isOpenMpi()
                ? Watched.start(folder, overUcx(mpi), command)
                : Watched.plain(folder, Map.of(), command)) {
            job.child.awaitOutput("ready");
            Child.Result result =
                    job.ask("check", Long.toString(job.child.process().pid()));
            assertThat(result.out())
                    .contains(
                            "environment of rank 1: error: UCX_TSL=tcp",
                            "Did you mean UCX_TLS?",
                            "not set in rank 0; 'tcp' in rank 1",
                            "1 error, 1 warning");
            assertThat(result.status()).isEqualTo(1);
            finish(job);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MPICH_4", "MPICH_5"})
    void lookingHarmsNoJobThatHasFinalizedTheToolInterface(Mpi mpi) throws IOException {
        try (Watched job = Watched.start(folder, mpi.launch(2, mpi.compile("insides.c"), "tools"))) {
            job.child.awaitOutput("ready");
            assertThat(job.ask("inspect", "vars").status()).isZero();
            assertThat(finish(job).out()).contains("last 299");
        }
    }

    // The ranks send, and load and unload components, while they are asked.
    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4"})
    void lookingHarmsNothingAndTheSanitizersAgree(Mpi mpi) throws IOException {
        Map<String, String> environment = overUcx(mpi);
        environment.putAll(Watched.SANITIZED);
        List<String> rank = Child.java(Main.class, "watch", mpi.compile("insides.c", Watched.SANITIZERS), "busy");
        try (Watched job = Watched.plain(folder, environment, mpi.launch(2, rank.toArray(String[]::new)))) {
            job.child.awaitOutput("ready");
            String writable = mpi.isOpenMpi() ? "btl_base_verbose" : "MPIR_CVAR_GATHERV_INTER_SSEND_MIN_PROCS";
            Await.until("the ranks have made files", () -> {
                assertThat(named(job.json("inspect", "vars"), "UCX_TLS")).hasSize(2);
                assertThat(job.ask("set", writable, "1").status()).isZero();
                return column(named(job.json("inspect", "counters"), "MPI_File_close"), "value").stream()
                        .anyMatch(count -> Integer.parseInt(count) >= 3);
            });
            assertThat(finish(job).out()).contains("last 299");
        }
    }

    private String compileForUcx(String source, String... flags) {
        Path program = folder.resolve(source.replace(".c", ""));
        List<String> command = new ArrayList<>(List.of(
                Needs.program("gcc").toString(),
                "-g",
                "-w",
                Mpi.SOURCES.resolve(source).toString(),
                "-o",
                program.toString()));
        command.addAll(List.of(flags));
        Child.Result result = Child.run(Map.of(), command);
        assertThat(result.status()).as(result.err()).isZero();
        return program.toString();
    }

    private String ucpProgram(String first) {
        Path ucx = Needs.library("ucx");
        return compileForUcx(
                "ucp.c",
                "-Wl,--no-as-needed",
                first,
                "-I" + ucx.resolve("include"),
                "-L" + ucx.resolve("lib"),
                "-Wl,-rpath," + ucx.resolve("lib"),
                "-lucp",
                "-lucs");
    }

    @Test
    void aProgramThatCallsUcpItself() throws IOException {
        Map<String, String> environment = new HashMap<>(Watched.SANITIZED);
        environment.put("UCX_RCACHE_MAX_REGIONS", "2");
        try (Watched job = Watched.start(folder, environment, List.of(ucpProgram(Watched.SANITIZERS)))) {
            job.child.awaitOutput("ready");
            awaitColumn(job, "pools", "ucp_requests", "inUse", "2");
            JsonNode cache = named(job.json("inspect", "caches"), "ucp_rcache").getFirst();
            assertThat(Stream.of("hits", "misses", "evictions", "regions", "bytes")
                            .map(key -> cache.get(key).asInt()))
                    .containsExactly(4, 4, 2, 2, 2 << 16);
            assertThat(job.json("inspect", "endpoints").findValuesAsText("bytesSent"))
                    .containsExactly("500");
            assertThat(column(named(job.json("inspect", "vars"), "UCX_MAX_RNDV_RAILS"), "source"))
                    .containsExactly("api");
            assertThat(job.ask("explain").out()).contains("reaches endpoint 1 over self/memory");
            String line = Mpi.line("ucp.c", "forgotten");
            job.awaitWhy("waiting", "ucp-program", "ucp_tag_recv_nbx at " + line);
            finish(job);
            assertThat(job.json("inspect", "leaks").findValuesAsText("site")).containsExactly(line);
        }
    }

    @Test
    void aUcpProgramThatCrashesIsReportedAndFrozen() {
        try (Watched job =
                Watched.start(folder, Map.of("CRASH", "1"), List.of("--on-error", "freeze", ucpProgram("-O0")))) {
            job.awaitWhy("peer-frozen", "SIGSEGV", Mpi.line("ucp.c", "crashes"));
            Await.until("it has been reported", () -> job.child.err().contains("end it:"));
            assertThat(job.ask("resume").status()).isZero();
            assertThat(job.child.finish().status()).isEqualTo(139);
        }
    }

    @Test
    void anUnknownUcxShowsLessAndSaysSo() throws IOException {
        String program = ucpProgram(compileForUcx("future_ucx.c", "-shared", "-fPIC"));
        try (Watched job = Watched.start(folder, List.of(program))) {
            job.child.awaitOutput("ready");
            awaitExplanation(job, "over self/memory");
            for (String section : List.of("pools", "caches", "vars"))
                assertThat(job.ask("inspect", section).err()).contains("Floe does not know UCX 1.99.0");
            assertThat(job.json("inspect", "pools")).isEmpty();
            assertThat(job.json("inspect", "vars").findValuesAsText("name"))
                    .contains("UCX_NET_DEVICES")
                    .doesNotContain("UCX_TLS");
            finish(job);
            assertThat(FloeDirectory.stateFiles(folder.resolve("state"))).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tag_bw", "ucp_put_bw"})
    void ucxPerftest(String test) {
        String program = Needs.library("ucx").resolve("bin/ucx_perftest").toString();
        try (Watched job = Watched.start(folder, List.of(program, "-l", "-t", test, "-n", "1000000000"))) {
            awaitExplanation(job, "over self/memory");
            Await.until(
                    "it sends", () -> job.json("ps").get(0).get("messagesSent").asLong() > 100_000);
            // A pool appears with the next sample.
            awaitColumn(job, "pools", "ucp_requests", "owner", "worker 1");
        }
    }
}
