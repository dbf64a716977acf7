package dev.floe.cli.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.engine.text.Shell;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FreezeIT {
    private Scene scene;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        scene = new Scene(folder);
    }

    @Test
    void jdbReadsTheFailingFrameAndNoPortIsOpenBefore() throws IOException {
        try (Child job = scene.run("--on-error freeze", Failing.class, "violation")) {
            job.awaitOutput(Scene.FROZEN);
            long pid = Cli.json(scene.tool("ps", "--json")).at("/0/pid").asLong();
            assertThat(job.err()).contains("floe attach " + pid);
            assertThat(scene.phases()).containsExactly("frozen");
            assertThat(listeningAddresses(pid)).isEmpty();

            assertThat(scene.attach("\uFEFFlocals\r\n\nprint half + 1\nlist").out())
                    .containsSubsequence(
                            "Cause: the answer is 42", "answer = 42", "half + 1 = 22", "=>", "Faults.violation");

            String announced = scene.tool("attach", "--listen").out().strip();
            assertThat(listeningAddresses(pid)).singleElement().asString().startsWith("0100007F:");
            try (Socket ide = new Socket(
                    InetAddress.getLoopbackAddress(), Integer.parseInt(announced.replaceAll("(?s).*:", "")))) {
                byte[] greeting = "JDWP-Handshake".getBytes(StandardCharsets.US_ASCII);
                ide.setSoTimeout((int) Await.DEADLINE.toMillis());
                ide.getOutputStream().write(greeting);
                assertThat(ide.getInputStream().readNBytes(greeting.length)).isEqualTo(greeting);
            }

            assertThat(scene.tool("resume").status()).isZero();
            assertThat(job.finish().status()).isEqualTo(1);
            assertThat(scene.tool("resume").err()).contains("nothing is frozen");
        }
    }

    @Test
    void freezeOnHoldsASubclassWhereItArisesEvenIfItIsCaught() {
        try (Child job = scene.run("--freeze-on java.lang.IllegalArgumentException,Eror", Failing.class, "parse")) {
            job.awaitOutput(Scene.FROZEN);
            assertThat(job.err()).contains("Cause: java.lang.NumberFormatException");

            assertThat(scene.attach("print digits\nquit\n").out()).contains("digits = \"4x2\"");

            scene.tool("resume");
            Child.Result result = job.finish();
            assertThat(result.out()).isEqualTo("recovered\n");
            assertThat(result.status()).isZero();
            assertThat(result.err()).contains("no class named Eror");
        }
    }

    @Test
    void theDebugActionOpensJdbOnTheTerminalAndThenResumes() {
        String run = Shell.join(scene.runCommand("--on-error debug", Failing.class, "violation"));
        List<String> onTerminal = List.of(Needs.program("script").toString(), "-qec", run, "/dev/null");
        try (Child terminal = Child.start(scene.environment(), onTerminal)) {
            terminal.awaitOutput("jdb is in");
            terminal.type("print answer\nquit\n");
            terminal.awaitOutput("floe: resumed");
            assertThat(terminal.finish().out()).contains("answer = 42");
        }
    }

    @Test
    void aProcessWithoutTheAgentSaysHowToGetIt() {
        try (Child process = scene.java(List.of("-Dfloe.mca.fault_action=freeze"), Failing.class, "wrapped")) {
            process.awaitOutput(Scene.FROZEN);
            Child.Result attach = scene.tool("attach");
            assertThat(attach.status()).isEqualTo(2);
            assertThat(attach.err()).contains("no Java debug agent", "--print-flags");

            assertThat(scene.attach("ps\n", "--debugger", "shell").out())
                    .containsSubsequence("end of fault report", "PHASE", "frozen");
        }
    }

    /** The process's listening TCP sockets, as the kernel writes their addresses. */
    private static List<String> listeningAddresses(long pid) throws IOException {
        List<String> descriptors = new ArrayList<>();
        try (Stream<Path> links = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            for (Path link : links.toList()) {
                try {
                    descriptors.add(Files.readSymbolicLink(link).toString());
                } catch (NoSuchFileException _) {
                    // It was closed meanwhile.
                }
            }
        }
        List<String> addresses = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] fields = line.strip().split(" +", -1);
                if (fields[3].equals("0A") && descriptors.contains("socket:[" + fields[9] + "]"))
                    addresses.add(fields[1]);
            }
        }
        return addresses;
    }
}
