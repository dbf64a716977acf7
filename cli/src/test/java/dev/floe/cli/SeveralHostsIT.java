package dev.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import dev.floe.testing.contract.Contract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs on a {@link Network}. That of {@link SpreadRank} has ranks 0 and 1 on host a, rank 2 on b, and rank 3 on c. */
class SeveralHostsIT {
    private static final Duration PEER_TIMEOUT = Duration.ofSeconds(2);

    @TempDir
    Path folder;

    private final Network network = new Network();
    private Child job;

    @BeforeEach
    void buildTheNetwork() {
        Needs.root();
        for (String program : List.of("ip", "ss", "unshare")) Needs.program(program);
        network.build();
    }

    @AfterEach
    void removeTheNetwork() {
        network.close();
    }

    @Test
    void containersOfOneNameKeepTheContractOnOfiAndShm() throws IOException {
        Map<String, String> settings = Map.of(
                "FLOE_MCA_transport_ofi_library",
                        Needs.library("ofi").resolve("lib/libfabric.so.1").toString(),
                "FLOE_MCA_transport_ofi_provider", "tcp",
                "FLOE_MCA_transport_ofi_atomics", "fabric");
        // Each has the same host name, pid 1 and a /dev/shm of its own. Two share a network namespace.
        List<String> program =
                new ArrayList<>(List.of("unshare", "--pid", "--kill-child", "--mount-proc", "sh", "-ec", """
                echo twin > /proc/sys/kernel/hostname
                mount -t tmpfs none /dev/shm
                FLOE_DIR=/dev/shm/floe exec "$@"
                """, "sh"));
        program.addAll(Child.java(Contract.class));
        try (Child launched = launch(
                List.of("host=a MPI_LOCALNRANKS=1", "host=b MPI_LOCALNRANKS=2", "host=b MPI_LOCALNRANKS=2"),
                settings,
                program)) {
            Child.Result result = launched.finish();
            assertThat(result.status()).as(result.err()).isZero();
            assertThat(result.out()
                            .lines()
                            .filter(line -> line.startsWith("kept the contract on "))
                            .map(line -> line.replaceAll(".* ", "")))
                    .containsExactlyInAnyOrder("ofi", "shm", "ofi");
        }
    }

    @Test
    void aJobRunsAcrossHostsIsDiagnosedAndOutlivesACutLink() throws Exception {
        try (Child launched = launchSpreadRanks()) {
            job = launched;
            for (int rank = 0; rank < 4; rank++) said(rank, "has pid ");
            interfacesAreChosenByNameAndByCidr();
            String port = network.sockets("b", "listening src 172.17.0.1")
                    .getFirst()
                    .replaceAll(".*172.17.0.1:(\\d+).*", "$1");
            try (Child stranger =
                    Child.start(Map.of(), network.on("a", Child.java(Stranger.class, "172.17.0.1", port)))) {
                stranger.awaitOutput("listening");
                aStrangerIsPassedOver(stranger);
                crossedCallsLeaveOneConnection();
                aDeadlockAcrossHostsIsDiagnosed();
                aPausedPeerIsNotDead();
                aCutLinkFailsThoseWhoUseIt();
                aFailureToConnectListsEachAttempt(port);
                everyRankDoes("survive");
                aCutLinkIsNoticedWhileTheWindowIsFull();
            }
        }
    }

    private Child launchSpreadRanks() throws IOException {
        List<String> places = List.of(
                "host=a MPI_LOCALNRANKS=2 interfaces=docker0,eth0",
                "host=a MPI_LOCALNRANKS=2 interfaces=^docker0",
                "host=b MPI_LOCALNRANKS=1 interfaces=172.17.0.0/16,10.9.0.0/24",
                "host=c MPI_LOCALNRANKS=1 interfaces=fd00:9::/64");
        Map<String, String> settings = Map.of(
                "FLOE_MCA_transport_tcp_peer_timeout", PEER_TIMEOUT.toSeconds() + "s",
                "FLOE_MCA_transport_tcp_connect_timeout", "100s",
                "FLOE_MCA_worker_stall_time", "100ms");
        return launch(places, settings, Child.java(SpreadRank.class, folder.toString()));
    }

    // The launcher stays in the switch and reaches its ranks by descriptor, so the cut link does not concern it.
    private Child launch(List<String> places, Map<String, String> settings, List<String> program) throws IOException {
        StringBuilder cases = new StringBuilder();
        for (int rank = 0; rank < places.size(); rank++) cases.append(rank + ") " + places.get(rank) + ";; ");
        Path place = script("place", """
                case $PMI_RANK in %s esac
                export MPI_LOCALNRANKS FLOE_MCA_transport_tcp_interfaces=$interfaces FLOE_DIR="$(dirname "$0")/$host"
                exec ip netns exec %s$host unshare --uts \\
                    sh -ec 'echo $0 > /proc/sys/kernel/hostname; exec "$@"' $host "$@"
                """.formatted(cases, network.prefix));
        Path mpiexec = Needs.library("mpich").resolve("bin/mpiexec");
        List<String> command = new ArrayList<>(List.of(
                mpiexec.toString(), "-hosts", "127.0.0.1", "-localhost", "127.0.0.1", "-n", "" + places.size()));
        command.add(place.toString());
        command.addAll(program);
        return Child.start(settings, network.on("switch", command));
    }

    private void interfacesAreChosenByNameAndByCidr() {
        assertThat(listeningAddresses("a"))
                .containsExactlyInAnyOrder("172.17.0.1", "10.9.0.1", "10.9.0.1", "[fd00:9::1]", "[fd00:9::1]");
        assertThat(listeningAddresses("b")).containsOnly("172.17.0.1", "10.9.0.2");
        assertThat(listeningAddresses("c")).containsOnly("[fd00:9::3]");
    }

    private List<String> listeningAddresses(String host) {
        return network.sockets(host, "listening").stream()
                .map(line -> line.replaceAll("\\d+ +\\d+ +(\\S+):\\d+ .*", "$1"))
                .toList();
    }

    private void aStrangerIsPassedOver(Child stranger) throws IOException {
        everyRankDoes("dial");
        stranger.awaitOutput(" bytes");
        // A greeting of 24 bytes and a sealed question of 36.
        assertThat(stranger.out().lines()).containsOnly("listening", "got 60 bytes");
        assertThat(network.sockets("a", "established dst 10.9.0.2")).hasSize(1);
        assertThat(network.sockets("a", "established dst [fd00:9::3]")).hasSize(1);
    }

    private void crossedCallsLeaveOneConnection() throws IOException {
        isolateHostsBAndC("on");
        begin("exchange");
        Await.until(
                "ranks 2 and 3 are both dialling",
                () -> !network.sockets("b", "syn-sent dst [fd00:9::3]").isEmpty()
                        && !network.sockets("c", "syn-sent dst 10.9.0.2").isEmpty());
        isolateHostsBAndC("off");
        everyRankEnds("exchange");
        assertThat(job.out().lines().filter(line -> line.endsWith("by shm")))
                .containsExactlyInAnyOrder("rank 0 reaches 1 by shm", "rank 1 reaches 0 by shm");
        assertThat(job.out().lines().filter(line -> line.endsWith("by tcp"))).hasSize(8);
        Await.until(
                "rank 2 has one connection to each of its two peers",
                () -> network.sockets("b", "established").size() == 2);
    }

    private void isolateHostsBAndC(String state) {
        network.run(
                "switch", "for port in to-b to-c; do ip link set $port type bridge_slave isolated " + state + "; done");
    }

    private void aDeadlockAcrossHostsIsDiagnosed() throws IOException {
        Path floe = script("floe", "exec '" + String.join("' '", Child.java(Main.class)) + "' \"$@\"");
        Path shell = script("shell", """
                host=$1; shift
                FLOE_DIR="$(dirname "$0")/$host" exec ip netns exec %s$host sh -c "$*"
                """.formatted(network.prefix));
        begin("deadlock");
        Child.Result[] why = new Child.Result[1];
        Await.until(() -> "no deadlock in " + why[0], () -> {
            why[0] = Cli.call(
                    "why", "--hosts=a,b,c", "--host-timeout=100s", "--remote-shell=" + shell, "--remote-floe=" + floe);
            return why[0].out().contains("(4 ranks): deadlock");
        });
        assertThat(why[0].out()).contains("0 -> 2 -> 3 -> 1 -> 0");
        assertThat(why[0].status()).isEqualTo(1);
        begin("release");
        for (int rank = 0; rank < 4; rank++)
            assertThat(said(rank, "deadlock: ")).startsWith("INTERRUPTED");
    }

    private long pauseRankThreeAndFillItsWindow(String step) throws IOException {
        long pid = Long.parseLong(said(3, "has pid "));
        Child.signal(pid, "STOP");
        begin(step);
        Await.until(
                "the window of rank 3 is full",
                () -> network.sockets("a", "established dst [fd00:9::3]")
                        .toString()
                        .contains("persist"));
        return pid;
    }

    private void aPausedPeerIsNotDead() throws IOException, InterruptedException {
        long pid = pauseRankThreeAndFillItsWindow("flood");
        // The kernel's probes of a full window back off, and by then one gap between them exceeds the timeout.
        Thread.sleep(PEER_TIMEOUT.multipliedBy(3));
        assertThat(job.out()).doesNotContain("flood: ");
        Child.signal(pid, "CONT");
        everyRankEnds("flood");
    }

    private void aCutLinkFailsThoseWhoUseIt() throws IOException {
        network.run("switch", "ip link set to-b nomaster");
        long start = System.nanoTime();
        begin("cut");
        for (int rank : List.of(0, 2, 3)) {
            assertThat(said(rank, "cut: "))
                    .startsWith("PEER_FAILED")
                    .contains(rank == 2 ? "rank 0" : "rank 2", "unreachable for 2", "transport_tcp_peer_timeout");
        }
        Duration taken = Duration.ofNanos(System.nanoTime() - start);
        // Loose enough for a loaded machine, and still short of the default.
        assertThat(taken).isLessThan(PEER_TIMEOUT.multipliedBy(10));
    }

    private void aCutLinkIsNoticedWhileTheWindowIsFull() throws IOException {
        pauseRankThreeAndFillItsWindow("choke");
        network.run("switch", "ip link set to-c nomaster");
        assertThat(said(0, "choke: ")).startsWith("PEER_FAILED").contains("rank 3", "unreachable for 2");
    }

    private void aFailureToConnectListsEachAttempt(String port) throws IOException {
        for (String host : List.of("a", "b")) network.giveUpOnNeighboursQuickly(host);
        begin("redial");
        assertThat(said(1, "redial: "))
                .startsWith("PEER_FAILED")
                .containsSubsequence(
                        "172.17.0.1:" + port + ": a Floe with another secret answered",
                        "10.9.0.2:",
                        "No route to host");
        assertThat(said(2, "redial: "))
                .startsWith("PEER_FAILED")
                .containsSubsequence("rank 1", "10.9.0.1:", "No route to host", "fd00:9:", "No route to host");
    }

    private void begin(String step) throws IOException {
        Files.createFile(folder.resolve(step));
    }

    private void everyRankDoes(String step) throws IOException {
        begin(step);
        everyRankEnds(step);
    }

    private void everyRankEnds(String step) {
        for (int rank = 0; rank < 4; rank++) assertThat(said(rank, step + ": ")).isEqualTo("done");
    }

    /** Waits for a rank's line that begins with these words, and gives the rest of it. */
    private String said(int rank, String words) {
        String start = "rank " + rank + " " + words;
        job.awaitOutput(start);
        String out = job.out();
        return out.substring(out.indexOf(start) + start.length())
                .lines()
                .findFirst()
                .orElseThrow();
    }

    private Path script(String name, String text) throws IOException {
        Path script = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + text + "\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        return script;
    }
}
