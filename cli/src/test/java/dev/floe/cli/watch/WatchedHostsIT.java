package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Main;
import dev.floe.cli.Network;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.text.Shell;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A watched job across network namespaces, whose launcher reaches them as ssh would: with an empty environment. */
class WatchedHostsIT {
    @TempDir
    Path folder;

    private final Network network = new Network();

    @BeforeEach
    void buildTheNetwork() {
        Needs.root();
        network.build();
    }

    @AfterEach
    void removeTheNetwork() {
        // A launcher's daemons leave its family.
        for (String host : List.of("a", "b")) network.endProcessesOf(host);
        network.close();
    }

    private Path script(String name, String text) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + text);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private Path state() {
        return folder.resolve("state");
    }

    private Path otherState() {
        return folder.resolve("state-of-b");
    }

    /** Starts a rank on each host. */
    private Watched start(Mpi mpi, List<String> options, String... program) throws IOException {
        Files.createDirectory(state());
        Files.createDirectory(otherState());
        Path ssh = script("ssh", """
                while case $1 in -*) true ;; *) false ;; esac; do shift; done
                shift
                exec ip netns exec %sb unshare --uts --mount env -i PATH=/usr/bin:/bin:/usr/sbin HOME=%s sh -ec \\
                    'echo b > /proc/sys/kernel/hostname; mount --bind %s %s; exec sh -c "$0"' "$*"
                """.formatted(network.prefix, folder, otherState(), state()));
        Path floe = script("floe", "exec " + Shell.join(Child.java(Main.class)) + " \"$@\"");

        List<String> command = new ArrayList<>(Child.java(Main.class, "watch", "--remote-shell", ssh.toString()));
        command.addAll(options);
        command.add(1, "-Dfloe.launcher=" + floe);
        List<String> launch = mpi.launch(2, program);
        launch.addAll(
                1,
                mpi.isOpenMpi()
                        ? List.of(
                                "--host",
                                "10.9.0.1,10.9.0.2",
                                "--mca",
                                "plm_rsh_agent",
                                ssh.toString(),
                                "--mca",
                                "oob_tcp_if_include",
                                "eth0",
                                "--mca",
                                "btl",
                                "self,tcp",
                                "--mca",
                                "btl_tcp_if_include",
                                "eth0",
                                "-x",
                                "HOME")
                        : List.of(
                                "-hosts",
                                "10.9.0.1,10.9.0.2",
                                "-launcher",
                                "ssh",
                                "-launcher-exec",
                                ssh.toString(),
                                "-iface",
                                "eth0"));
        command.addAll(launch);
        Map<String, String> overTcp = Map.of("UCX_TLS", "tcp,self", "UCX_NET_DEVICES", "eth0", "FI_TCP_IFACE", "eth0");
        return Watched.plain(folder, overTcp, network.on("a", command));
    }

    @ParameterizedTest
    @EnumSource
    void ranksOnAnotherHostAreWatchedDiagnosedAndEnded(Mpi mpi) throws IOException {
        // The limit also holds for MPI_Init, which may take over a second on a busy machine.
        try (Watched job = start(mpi, List.of("--hang-timeout", "3s"), mpi.compile("hangs.c"), "wrong_tag")) {
            Child.Result result = job.child.finish();
            assertThat(result.err())
                    .contains(
                            "hangs (2 ranks): deadlock",
                            "near-miss",
                            Mpi.line("hangs.c", "sends_41"),
                            Mpi.line("hangs.c", "wants_42"));
            assertThat(result.status()).isEqualTo(1);
            assertThat(FloeDirectory.stateFiles(state())).hasSize(1);
            assertThat(FloeDirectory.stateFiles(otherState())).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void ranksThatCrashAlikeOnTwoHostsShareAReport(Mpi mpi) throws IOException {
        try (Watched job = start(mpi, List.of("--on-error", "freeze"), mpi.compile("faults.c"), "store", "store")) {
            Await.until(job.child::err, () -> job.child.err().split("end it:", -1).length == 3);
            assertThat(job.child.err())
                    .containsOnlyOnce("floe: fault in rank")
                    .containsPattern("floe: rank \\d on \\S+ failed: SIGSEGV .*, at " + Mpi.line("faults.c", "stores"))
                    .containsPattern("floe: rank 1: frozen \\(pid \\d+ on b\\)");
        }
    }
}
