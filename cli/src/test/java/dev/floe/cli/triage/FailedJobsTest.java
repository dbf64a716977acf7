package dev.floe.cli.triage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.probes.crash.Binaries;
import dev.floe.probes.crash.Triage;
import dev.floe.testing.Child;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cause of a failed job. Each log in {@code jobs} lies in the folder that its cause names. */
class FailedJobsTest {
    private static final Path JOBS = Path.of("src/test/resources/dev/floe/cli/triage/jobs");

    @TempDir
    Path folder;

    private static List<Path> logs() throws IOException {
        try (Stream<Path> files = Files.walk(JOBS)) {
            List<Path> logs = files.filter(Files::isRegularFile).sorted().toList();
            assertThat(logs).hasSizeGreaterThan(27);
            return logs;
        }
    }

    private static String log(String name) throws IOException {
        return Files.readString(logs().stream()
                .filter(file -> file.endsWith(name + ".log"))
                .findFirst()
                .orElseThrow());
    }

    private JsonNode json(String log) throws IOException {
        return Cli.json(Cli.call("triage", "--json", "--no-resolve", save("job.log", log)));
    }

    private Child.Result text(String log) throws IOException {
        return Cli.call("triage", "--no-resolve", save("job.log", log));
    }

    private String save(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text).toString();
    }

    @Test
    void everyLogHasItsCauseHoweverItWasPasted() throws IOException {
        List<String> wrong = new ArrayList<>();
        // These three cut or join lines, and a line's end is part of many messages.
        Set<Mess> messes = EnumSet.complementOf(EnumSet.of(Mess.CLIPPED, Mess.GLUED, Mess.AFTER_A_LONG_LINE));
        for (Path file : logs()) {
            String log = Files.readString(file);
            for (Mess mess : messes) {
                Triage triage = new Triage(new Binaries(null, null, List.of()));
                triage.read("job.log", new ByteArrayInputStream(mess.apply(log).getBytes(StandardCharsets.UTF_8)));
                String cause = triage.findings(false).outcome().cause().label();
                if (!file.getParent().endsWith(cause)) wrong.add("\n" + mess + " " + file.getFileName() + ": " + cause);
            }
        }
        assertThat(wrong).isEmpty();
    }

    @Test
    void leadsWithTheCauseAndSetsItsFalloutApart() throws IOException {
        Child.Result result = text(log("slurm-oom-kill-after-ofi-errors"));
        assertThat(result.status()).isOne();
        assertThat(result.out())
                .startsWith("The job ran out of memory.")
                .containsSubsequence(
                        "job.log:18: slurmstepd", "first    rank 5 on nid002411", "next ", "fallout", "OFI poll failed")
                .doesNotContain("ulimit -c", "crashed");
        assertThat(json(log("slurm-oom-kill-after-ofi-errors")).get("reports"))
                .singleElement()
                .satisfies(report -> assertThat(
                                report.get("rank") + " " + report.get("host").asText())
                        .isEqualTo("260 nid002418"));
    }

    @Test
    void saysWhatIsOnlyLikely() throws IOException {
        assertThat(text(log("ucx-device-pointer-in-memcpy")).out()).startsWith("Probably ");
        assertThat(json(log("mpich-invalid-rank")).get("likely").asBoolean()).isFalse();
    }

    @Test
    void quotesTheFirstErrorOfAnUnknownFailure() throws IOException {
        JsonNode result = json("""
                step 1 relative error: 1e-3
                mesh: error: no cells in block 7
                mesh: error: giving up
                srun: error: n4: task 9: Exited with exit code 2
                srun: error: n4: tasks 0-8: Killed
                """);
        assertThat(result.get("cause").asText()).isEqualTo("unknown");
        assertThat(result.get("evidence").findValuesAsText("line")).containsExactly("2", "4");
        assertThat(result.get("rank") + " " + result.get("host").asText()).isEqualTo("9 n4");
    }

    @Test
    void harmlessLinesAreExplainedWithStatusZero() throws IOException {
        Child.Result result = text(log("read-minus-one-run-finished"));
        assertThat(result.status()).isZero();
        assertThat(result.out())
                .startsWith("The run finished")
                .containsOnlyOnce("Read -1")
                .contains("single-copy");
        assertThat(json(log("ucx-flush-errors-after-results")).get("cause").isNull())
                .isTrue();
        String cutShort = log("ucx-flush-errors-after-results")
                .lines()
                .filter(line -> line.contains("UCX"))
                .collect(Collectors.joining("\n"));
        assertThat(json(cutShort).get("cause").asText()).isEqualTo("peer-unreachable");
    }

    @Test
    void aHealthyRunRaisesNoAlarm() throws IOException {
        for (String log : List.of(
                "Relative error: 1.2e-09\nError: 3e-7\nL2 error : 0.01\nERROR = 4.5E-03\n",
                "12 tests, 0 failed\nFAILED: 0\nERROR SUMMARY: 0 errors from 0 contexts\n",
                "WARNING: failed to read the cache; building it\nstep 1\n",
                "Could not find a restart file\nstep 1 energy -3.2\nstep 2 energy -3.3\n",
                "Traceback (most recent call last):\nImportError: no plots\nsolved\n$ echo $?\n0\n",
                "Total wall time: 0:01:02\n[n1:7:0] tcp_ep.c:1 UCX  ERROR recv() failed: Connection reset by remote peer\n"))
            assertThat(text(log).status()).as(log).isZero();
        assertThat(text("setup complete\n[n1:7:0] sock.c:3 UCX  ERROR connect() failed: Connection refused\n")
                        .status())
                .isOne();
    }

    @Test
    void saysWhoIsInWhichCall() throws IOException {
        assertThat(text(log("gdb-both-ranks-in-recv")).out())
                .contains("2 processes (pid 11479, pid 11481) in MPI_Recv, called by swap_halo at halo.c:41")
                .doesNotContain("crashed");
        assertThat(text("""
                STACK TRACE FOR PROC [[41,1],0] (n1, PID 71)
                	Thread 2 (Thread 0x7f01 (LWP 73)):
                	#0  0x00007f3b18a16590 in epoll_wait () from /lib64/libc.so.6
                	#1  0x00007f3b18a16000 in progress_engine () from /opt/lib/libopen-pal.so.40
                	Thread 1 (Thread 0x7f02 (LWP 71)):
                	#0  0x00007f3b18a17000 in opal_progress () from /opt/lib/libopen-pal.so.40
                	#1  0x00007f3b18a18000 in PMPI_Barrier () from /opt/lib/libmpi.so.40
                	#2  0x00007f3b18a19000 in pmpi_barrier_ () from /opt/lib/libmpi_mpifh.so.40
                	#3  0x0000000000401000 in MAIN__ () at sea.f90:30
                STACK TRACE FOR PROC [[41,1],1] (n1, PID 72)
                	#0  0x0000000000402000 in relax () at sea.f90:88
                	#1  0x0000000000401100 in MAIN__ () at sea.f90:28
                """).out())
                .startsWith("Probably the job hung")
                .contains(
                        "rank 0 in MPI_Barrier, called by MAIN__ at sea.f90:30",
                        "rank 1 outside MPI, in relax at sea.f90:88")
                .doesNotContain("crashed");
    }

    @Test
    void oneProcessIsOneReport() throws IOException {
        assertThat(json(log("ompi5-truncate-calling-abort")).get("reports").findValuesAsText("rank"))
                .containsExactly("1");
        String error = "Fatal error in MPI_Send: Invalid rank, error stack:\nMPI_Send(99).: Invalid rank has value 2\n";
        assertThat(json(error + "[cli_3]: aborting job:\n" + error)
                        .get("reports")
                        .findValuesAsText("rank"))
                .containsExactly("3");
        assertThat(json("[cli_3]: aborting job:\n" + error + "[cli_4]: aborting job:\n" + error)
                        .get("reports"))
                .hasSize(2);
        assertThat(json("""
                [n1:8:0:8] Caught signal 11 (Segmentation fault: address not mapped to object at address 0x8)
                =   BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES
                =   PID 7 RUNNING AT n1
                =   EXIT CODE: 9
                YOUR APPLICATION TERMINATED WITH THE EXIT STRING: Segmentation fault (signal 11)
                """).get("reports").findValuesAsText("pid")).containsExactly("8");
        String stack = """
                #0  0x00007f3b18a16590 in raise () from /lib64/libc.so.6
                #1  0x00007f3b18a17590 in abort () from /lib64/libc.so.6
                #2  0x0000000000401000 in release (p=0x1) at pool.c:3
                """;
        String own = """
                *** Error in `./app': double free or corruption (out): 0x01 ***
                ======= Backtrace: =========
                /lib64/libc.so.6(+0x81329)[0x7f3b18a01329]
                ./app[0x401000]
                """;
        for (String first : List.of("free(): invalid pointer\n", own)) {
            for (String heading :
                    List.of("", "Aborted (core dumped)\nProgram terminated with signal SIGABRT, Aborted.\n"))
                assertThat(json(first + heading + stack).get("reports").findValuesAsText("frame"))
                        .as(first + heading)
                        .containsExactly("release");
        }
    }

    @Test
    void countsEachTaskOfARange() throws IOException {
        String srun = "srun: error: n1: tasks 0-2,7: Segmentation fault (core dumped)\n";
        assertThat(json(srun).get("reports").findValuesAsText("rank")).containsExactly("0", "1", "2", "7");
        assertThat(json("Program received signal SIGSEGV: Segmentation fault\n" + srun)
                        .get("reports"))
                .hasSize(4);
    }

    @Test
    void hydrasExitCodesAreSignalsAndOnlyFaultsLeaveACore() throws IOException {
        String banner =
                "=   BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES\n=   PID 7 RUNNING AT n1\n=   EXIT CODE: ";
        assertThat(json(banner + 139).at("/reports/0/signal").asText()).isEqualTo("SIGSEGV");
        assertThat(json(banner + 9).at("/reports/0/signal").asText()).isEqualTo("SIGKILL");
        assertThat(text(banner + 139).out()).contains("ulimit -c");
        assertThat(text(banner + 9).out() + text(banner + 1).out()).doesNotContain("ulimit -c");
    }

    @Test
    void aFortranErrorIsBlamedAndNotTheRanksThatWereKilled() throws IOException {
        JsonNode result = json("""
                forrtl: severe (408): fort: (2): Subscript #1 of the array U has value 11 which is greater than the upper bound of 10
                Image              PC                Routine            Line        Source
                sea                0000000000402F1A  Unknown               Unknown  Unknown
                sea                0000000000402D3B  advect_                    52  advect.f90
                sea                0000000000402C2E  MAIN__                     17  sea.f90
                forrtl: error (78): process killed (SIGTERM)
                Image              PC                Routine            Line        Source
                sea                0000000000402E00  halo_                      12  halo.f90
                =   BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES
                =   RANK 2 PID 72 RUNNING AT n1
                =   KILLED BY SIGNAL: 9 (Killed)
                """);
        assertThat(result.get("cause").asText()).isEqualTo("program-error");
        assertThat(result.get("rank").isNull()).isTrue();
        assertThat(result.get("reports").findValuesAsText("source")).containsExactly("advect.f90:52");
    }

    @Test
    void anUninitialisedValueIsAFindingUntilAnInvalidAccessComes() throws IOException {
        String first =
                "==7== Conditional jump or move depends on uninitialised value(s)\n==7==    at 0x401: pick (a.c:3)\n";
        assertThat(json(first).get("cause").asText()).isEqualTo("uninitialised-value");
        assertThat(json(first).at("/reports/0/source").asText()).isEqualTo("a.c:3");
        JsonNode both = json(first + "==7== Invalid write of size 4\n==7==    at 0x402: store (a.c:9)\n");
        assertThat(both.get("reports").findValuesAsText("frame")).containsExactly("store");
    }

    @Test
    void theLanguagesOwnFramesAreNotCulprits() throws IOException {
        assertThat(json("""
                Program received signal SIGSEGV, Segmentation fault.
                #0  0x00007f3b18a16590 in std::_Rb_tree_increment(std::_Rb_tree_node_base*) () from /lib64/libstdc++.so.6
                #1  0x0000000000401000 in Mesh::walk (this=0x1) at mesh.cc:3
                """).at("/reports/0/frame").asText()).isEqualTo("Mesh::walk");
        assertThat(json("""
                #  SIGSEGV (0xb) at pc=0x00007f3b18a16590, pid=7, tid=8
                Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)
                C  [libc.so.6+0x16590]
                v  ~RuntimeStub::nep_invoker_blob 0x00007f3b18a16000
                j  java.lang.invoke.LambdaForm$MH+0x000000007c041400.invoke(Ljava/lang/Object;JJ)V+10 java.base@25
                j  jdk.internal.foreign.abi.DowncallStub+0x000000007c041000.invoke(J)V+41 java.base@25
                j  org.example.Mesh.load()V+3
                """).at("/reports/0/frame").asText()).isEqualTo("org.example.Mesh.load");
    }

    @Test
    void aProgressBarDoesNotShiftTheLineNumbers() throws IOException {
        String bar = IntStream.range(10, 99)
                .mapToObj(percent ->
                        "epoch 1: [" + "#".repeat(percent) + " ".repeat(100 - percent) + "] " + percent + "%")
                .collect(Collectors.joining("\r"));
        JsonNode result = json("start\n" + bar + "\nfree(): invalid pointer\n");
        assertThat(result.at("/evidence/0/line").asInt()).isEqualTo(3);
        assertThat(result.at("/reports/0/logLine").asInt()).isEqualTo(3);
    }

    @Test
    void aFolderIsOneJob() throws IOException {
        save("job.sh", "echo 'CUDA error: not really'\n");
        save("submit", "#!/bin/sh\necho 'MemoryError'\n");
        Files.write(folder.resolve("field.dat"), new byte[] {1, 2, 3, 0, 1, 2, 3, 4});
        save("a.err", "slurmstepd: error: *** JOB 4 ON n1 CANCELLED AT 2025-01-02T03:04:05 DUE TO TIME LIMIT ***\n");
        save("out/rank.0/stderr", "readv failed: Connection reset by peer (104)\n");
        save("out/rank.3/stderr", "step 1\nFortran runtime error: End of file\n");
        JsonNode result = Cli.json(Cli.call("triage", "--json", folder.toString()));
        assertThat(result.get("cause").asText() + " " + result.get("rank")).isEqualTo("program-error 3");
        Child.Result empty = Cli.call(
                "triage", Files.createDirectory(folder.resolve("empty")).toString());
        assertThat(empty.status()).isEqualTo(2);
        assertThat(empty.err()).contains("no log or core dump");
    }

    @Test
    void aFloodOfWarningsHidesNoFailure() throws IOException {
        String flood = "[n1:7] Read -1, expected 8, errno = 1\nerror: 1e-9, step completed\n".repeat(20_000);
        JsonNode result = json(flood + "KeyError: 'x'\n" + flood);
        assertThat(result.get("cause").asText()).isEqualTo("program-error");
        assertThat(result.at("/evidence/0/line").asInt()).isEqualTo(40_001);
    }
}
