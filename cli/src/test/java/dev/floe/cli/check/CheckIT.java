package dev.floe.cli.check;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckIT {
    @TempDir
    Path folder;

    @Test
    void ucx() throws IOException {
        Child.Result result = check("ucx", """
                export UCX_TSL=tcp
                export UCX_TLS=sm,slef,ugni
                export UCX_RNDV_THRESH=1.5k
                export UCX_MM_FIFO_SIZE=12x
                export UCX_ROCM_COPY_D2H_THRESH=1k
                export UCX_MAX_SHORT=100
                export UCX_ZCOPY_THRESH=64k UCX_HANDLE_ERRORS=bt,freeze UCX_NET_DEVICES=lo UCX_HOME=/opt/ucx
                export UCX_SM_BW=1GBs
                export UCX_POSIX_BW=2GBs
                """);
        assertThat(findings(result))
                .containsExactly(
                        "1 error unknown-name",
                        "2 error invalid-value",
                        "2 note absent",
                        "3 error invalid-value",
                        "4 error misread-value",
                        "5 note absent",
                        "6 warning deprecated",
                        "8 note shadowed");
        assertThat(result.out()).contains("Did you mean UCX_TLS?", "Did you mean self?", "reads this as 12.");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void openMpi() throws IOException {
        Child.Result result = check("ompi", """
                export OMPI_MCA_bt1=self
                export OMPI_MCA_mpi_yield_when_idle=TRUE
                export OMPI_MCA_btl_openib_allow_ib=1
                export OMPI_MCA_mpi_abort_delay=3
                export OMPI_MCA_btl_sm_eager_limit=8k
                export OMPI_MCA_btl_vader_eager_limit=16k
                export OMPI_MCA_pml=ob1,^ucx
                mpirun --mca btl self,vader,tcp --mca coll ^hcoll --mca btl_base_verbose 30 --mca opal_btl_tcp_links 2 ./app
                mpirun --mca btl self,tpc --mca coll_tuned_bcast_algorithm nonsense ./app
                export OMPI_MCA_btl_vader_single_copy_mechanism=none
                """);
        assertThat(findings(result))
                .containsExactly(
                        "1 error unknown-name",
                        "2 error invalid-value",
                        "3 note absent",
                        "4 warning deprecated",
                        "5 warning shadowed",
                        "7 error invalid-value",
                        "9 error invalid-value",
                        "9 error invalid-value",
                        "9 warning needs-switch",
                        "10 warning deprecated");
        assertThat(Cli.json(result).get(0).get("suggestion").asText()).isEqualTo("OMPI_MCA_btl");
    }

    @Test
    void aMisreadNumberIsWhatOpenMpiReallyReads() throws IOException {
        Map<String, String> settings = Map.of(
                "OMPI_MCA_btl_tcp_sndbuf",
                "1.5k",
                "OMPI_MCA_btl_tcp_rcvbuf",
                "banana",
                "OMPI_MCA_btl_tcp_links",
                "010",
                "OMPI_MCA_btl_tcp_eager_limit",
                "1t",
                "OMPI_MCA_btl_tcp_endpoint_cache",
                "2kilo");
        String script = settings.entrySet().stream()
                .map(setting -> "export " + setting + "\n")
                .collect(Collectors.joining());
        Child.Result result = check("ompi", script + "export OMPI_MCA_btl_tcp_max_send_size=2MB");
        String real = Child.run(
                        settings,
                        List.of(
                                Needs.library("ompi") + "/bin/ompi_info",
                                "--param",
                                "btl",
                                "tcp",
                                "-l",
                                "9",
                                "--parsable"))
                .out();

        assertThat(Cli.json(result)).hasSize(settings.size()).allSatisfy(finding -> {
            String reading = finding.get("message").asText().replaceFirst(".* reads this as (\\d+)\\..*", "$1");
            assertThat(real)
                    .contains(finding.get("name").asText().replace("OMPI_MCA_", ":") + ":value:" + reading + "\n");
        });
    }

    @Test
    void aNameIsWrongOnlyIfNoBuildHasIt() throws IOException {
        Child.Result result = check("ompi", """
                export OMPI_MCA_coll_vendors_priority=100 OMPI_MCA_mtl_psm2_priority=1 PRTE_MCA_plm_slurm_newer=1
                export OMPI_MCA_btl_if_include=lo OMPI_MCA_btl_btp_if_include=lo OMPI_MCA_btl_openib_alow_ib=1
                export PRTE_MCA_if_include=lo PRTE_MCA_rmaps_default_maping_policy=node
                export PRTE_MCA_psec=native PRTE_MCA_rmaps_base_oversubscribe=1
                export OMPI_MCA_OPTIONS="--mca plm_rsh_agent ssh --mca gds hash --mca btl ^nothing,ucx"
                mpirun $OMPI_MCA_OPTIONS --prtemca rmaps_default_mapping_policy oversubscribe ./app
                """);
        assertThat(findings(result))
                .containsExactly(
                        "1 note absent",
                        "1 note absent",
                        "1 note absent",
                        "2 error unknown-name",
                        "2 error unknown-name",
                        "2 error unknown-name",
                        "3 error unknown-name",
                        "3 error unknown-name",
                        "4 error unknown-name",
                        "4 error unknown-name",
                        "6 error invalid-value");
        assertThat(result.out())
                .contains(
                        "Did you mean OMPI_MCA_btl_openib_allow_ib?",
                        "Did you mean PRTE_MCA_prte_if_include?",
                        "Did you mean PRTE_MCA_rmaps_default_mapping_policy?",
                        "PMIX_MCA_psec",
                        "=:oversubscribe");
    }

    @Test
    void mpich() throws IOException {
        Child.Result result = check("mpich", """
                export MPICH_ASYNC_PROGRESS=maybe
                export MPIR_CVAR_BARIER_INTRA_ALGORITHM=nb
                export MPIR_CVAR_BCAST_INTRA_ALGORITHM=binomial MPICH_CC=gcc
                export MPICH_BCAST_INTRA_ALGORITHM=$CHOSEN
                """);
        assertThat(findings(result))
                .containsExactly("1 error invalid-value", "2 error unknown-name", "4 warning shadowed");
    }

    @Test
    void libfabric() throws IOException {
        Child.Result result = check(
                "ofi", "export FI_PROVIDER=tpc\nexport FI_UNIVERSE_SIZE=4k\nexport FI_GNI_X=1\nexport FI_TCP_IFACE=lo");
        assertThat(findings(result)).containsExactly("1 error invalid-value", "2 error misread-value", "3 note absent");
    }

    @Test
    void whatMpirunSetsIsLeftAloneAndTheUsersFilesAreRead() throws IOException {
        Path ompi = Needs.library("ompi");
        Files.createDirectory(folder.resolve(".openmpi"));
        Files.writeString(
                folder.resolve(".openmpi/mca-params.conf"), "/* old\n btl = none */\nbtl_tcp_links = 2 # fine\n");
        Files.writeString(folder.resolve("ucx.conf"), "[Mine]\nUCX_ZCOPY_THRESH=1k ; small\n");
        List<String> command = new ArrayList<>(List.of(ompi + "/bin/mpirun", "--allow-run-as-root", "-n", "1"));
        command.addAll(Child.java(Main.class, "check", "--json", "--prefix", ompi.toString()));
        Child.Result result = Child.run(
                Map.of("HOME", folder.toString(), "UCX_ZCOPY_THRESH", "2k", "PMIX_MCA_ptl_base_if_include", "lo"),
                command);

        assertThat(findings(result)).containsExactly("2 warning shadowed");
        assertThat(result.status()).isZero();
    }

    @Test
    void aUcxFileIsReadAsUcxReadsIt() throws IOException {
        String longest = "UCX_GDB_COMMAND=" + " ".repeat(177) + "abcdef";
        Files.writeString(
                folder.resolve("ucx.conf"),
                "  UCX_LOG_LEVEL_TRIGGER: error\nUCX_ERROR_MAIL_TO='a'\nUCX_ERROR_MAIL_FOOTER=a\n\tUCX_TLS=tcp\n"
                        + longest + "\n" + longest.replace("GDB_COMMAND", "PROFILE_FILE") + "\n");
        Path ucx = Needs.library("ucx");
        Child.Result result = Cli.call(
                "check",
                "--json",
                "--prefix",
                ucx.toString(),
                folder.resolve("ucx.conf").toString());
        String real = Child.run(Map.of("UCX_CONFIG_DIR", folder.toString()), List.of(ucx + "/bin/ucx_info", "-c"))
                .out();

        assertThat(findings(result))
                .containsExactly("2 error misread-value", "4 error misread-value", "6 error misread-value");
        assertThat(real)
                .contains(
                        "UCX_LOG_LEVEL_TRIGGER=ERROR\n",
                        "UCX_ERROR_MAIL_TO='a'\n",
                        "UCX_ERROR_MAIL_FOOTER=UCX_TLS=tcp\n",
                        "UCX_GDB_COMMAND=abcdef\n",
                        "UCX_PROFILE_FILE=abcde\n");
    }

    @Test
    void aFilesKindIsToldFromItsNameAndItsLines() throws IOException {
        Map<String, String> files = Map.of(
                "spark-defaults.conf", "spark.master yarn\nspark.executorEnv.FLOE_MCA_memory_gaurd \\\n  canary\n",
                "fast.txt", "# Tuned\n-x PATH --mca pml ob1 -x FLOE_MCA_memory_gaurd=canary\n",
                "job.env", "PATH=/bin\nFloe_MCA_memory_guard=canary\n");
        for (Map.Entry<String, String> file : files.entrySet()) {
            Child.Result result = Cli.call(
                    "check",
                    "--json",
                    Files.writeString(folder.resolve(file.getKey()), file.getValue())
                            .toString());
            assertThat(findings(result))
                    .filteredOn(finding -> !finding.contains("note"))
                    .as(file.getKey())
                    .singleElement()
                    .asString()
                    .startsWith("2 error");
            assertThat(result.out()).contains("Did you mean FLOE_MCA_memory_guard?");
        }
    }

    @Test
    void aRunningJobGetsTheRulesAcrossSettings() {
        Path ompi = Needs.library("ompi");
        List<String> command = new ArrayList<>(List.of(ompi + "/bin/mpirun", "--allow-run-as-root", "-n", "1"));
        command.addAll(List.of(
                "--mca",
                "coll_tuned_bcast_algorithm",
                "3",
                "sh",
                "-c",
                "LD_PRELOAD=\"$0\" sleep 100; true",
                ompi + "/lib/libmpi.so"));
        Map<String, String> environment = Map.of("OMPI_MCA_rmaps_base_oversubscribe", "1", "PMIx_MCA_gds", "hash");
        try (Child job = Child.start(environment, command)) {
            String pid = Long.toString(job.process().pid());
            Await.until(
                    "the rank has loaded MPI",
                    () -> Cli.call("ps", "--native").out().contains("-" + pid + " "));
            assertThat(findings(Cli.call("check", "--json", pid)))
                    .filteredOn(finding -> !finding.contains("note"))
                    .containsExactlyInAnyOrder("0 error wrong-prefix", "0 error dropped", "0 warning needs-switch");
        }
    }

    @Test
    void openMpiKeepsQuotesAndCommentsInAFile() throws IOException {
        Path file =
                Files.writeString(folder.resolve("mine.conf"), "btl = \"self\"\npml = ob1 # safe\nbtl_tcp_links = 2\n");
        Child.Result result =
                Cli.call("check", "--json", "--prefix", Needs.library("ompi").toString(), file.toString());
        assertThat(findings(result)).containsExactly("1 error misread-value", "2 error misread-value");
    }

    @Test
    void floesOwnFileGivesTheSameFindingsHoweverItWasSaved() throws IOException {
        String text =
                "memory_gaurd = canary\nbootstrap_timeout = banana\nmemory_guard = off\nmemory_guard = \"canary\" # on\nbootstrap = lokal\n";
        for (byte[] saved : List.of(
                text.getBytes(UTF_8),
                ("\ufeff" + text.strip().replace("\n", "\r\n")).getBytes(UTF_8),
                text.getBytes(UTF_16))) {
            Child.Result result = Cli.call(
                    "check",
                    "--json",
                    Files.write(folder.resolve("params.conf"), saved).toString());
            assertThat(findings(result))
                    .containsExactly(
                            "1 error unknown-name",
                            "2 error invalid-value",
                            "3 warning shadowed",
                            "5 error invalid-value");
            assertThat(result.out()).contains("Did you mean memory_guard?", "Did you mean local?");
        }
    }

    @Test
    void warningsFailOnlyWhenStrict() throws IOException {
        String file = Files.writeString(
                        folder.resolve("job.sh"), "FLOE_MCA_memory_guard=canary\nfloe run -n 2 App.java\n")
                .toString();
        assertThat(Cli.call("check", file).status()).isZero();
        assertThat(Cli.call("check", "--strict", file).status()).isEqualTo(1);
    }

    @Test
    void unreadableInputExitsWithTwo() throws IOException {
        Path binary = Files.write(folder.resolve("app"), new byte[] {0x7f, 'E', 'L', 'F', 0, 0, 0, 1});
        for (Path file : List.of(binary, folder, folder.resolve("missing"))) {
            Child.Result result = Cli.call("check", file.toString());
            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err())
                    .startsWith("floe check: cannot read " + file)
                    .hasLineCount(1);
        }
    }

    @Test
    void noEscapeSequenceReachesTheTerminal() throws IOException {
        Path file = Files.writeString(folder.resolve("job.sh"), "export FLOE_MCA_memory_guard='\u001b[2J'");
        assertThat(Cli.call("check", file.toString()).out())
                .contains("\\x1b[2J")
                .doesNotContain("\u001b");
    }

    private Child.Result check(String library, String script) throws IOException {
        Path file = Files.writeString(folder.resolve("job.sh"), script);
        return Cli.call("check", "--json", "--prefix", Needs.library(library).toString(), file.toString());
    }

    private static List<String> findings(Child.Result result) {
        return Cli.json(result)
                .valueStream()
                .map(finding ->
                        finding.get("line") + " " + finding.get("severity").asText() + " "
                                + finding.get("kind").asText())
                .toList();
    }
}
