package dev.floe.cli.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.InetSockets;
import dev.floe.engine.os.Libc;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.text.Shell;
import dev.floe.engine.transport.WorkerAddress;
import dev.floe.engine.transport.tcp.Handshake;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One job is put through every trial. At the end it must finish as if nothing had happened. */
class TrustIT {
    private static final int KEY_BYTES = 32;

    @TempDir
    static Path folder;

    private static Path state;
    private static Path addressFile;
    private static Child job;
    private static Nobody nobody;
    private static long pid;
    private static Map<String, byte[]> addresses;

    @BeforeAll
    static void startJob() throws IOException, URISyntaxException {
        nobody = new Nobody(folder);
        state = Files.createDirectory(folder.resolve("state"));
        Files.setPosixFilePermissions(state, PosixFilePermissions.fromString("rwxrwxrwx"));
        ProcessBuilder builder = new ProcessBuilder(Child.java(
                Main.class,
                "run",
                "-n",
                "2",
                "--name",
                "home",
                "-cp",
                System.getProperty("java.class.path"),
                Resident.class.getName()));
        builder.environment().putAll(Map.of("FLOE_DIR", state.toString(), "TMPDIR", folder.toString()));
        job = Child.start(builder.directory(folder.toFile()));
        job.awaitOutput("ready");
        Await.until("rank 1 waits", () -> floe("why").out().contains("rank 1 waits"));
        pid = Cli.json(floe("ps", ":1", "--json")).get(0).get("pid").asLong();
        addressFile = find(folder, "1.address.0");
        addresses = WorkerAddress.decode(Files.readAllBytes(addressFile)).transports();
    }

    @AfterAll
    static void theJobGetsOnlyItsOwnMessage() {
        if (job == null) return;
        try (Child _ = job) {
            Child.Result result = job.finish();
            assertThat(result.out()).as(result.err()).contains("got tag 7");
            assertThat(result.status()).isZero();
        }
    }

    private static Child.Result floe(String... arguments) {
        return Cli.call(Stream.concat(Stream.of(arguments), Stream.of("--state-dir", state.toString()))
                .toArray(String[]::new));
    }

    private static Path find(Path root, String glob) throws IOException {
        try (Stream<Path> files = Files.walk(root, 2)) {
            return files.filter(file ->
                            root.getFileSystem().getPathMatcher("glob:" + glob).matches(file.getFileName()))
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void anotherUserCanReadAndWriteNothing() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state)))
                .isEqualTo("rwx------");
        Path stateFile = find(state, pid + "-*.state");
        for (Path file :
                List.of(stateFile, addressFile, Path.of("/proc/" + pid + "/mem"), Path.of("/proc/" + pid + "/fd/0"))) {
            assertThat(nobody.run(List.of("cat", file.toString())).err()).contains("Permission denied");
        }
        assertThat(nobody.run(List.of("touch", state.resolve("1-0.state").toString()))
                        .err())
                .contains("Permission denied");
    }

    @Test
    void theSocketsCheckTheUserEvenWhenTheFilesAreLaidOpen() throws IOException {
        Path socket = find(state, pid + "-*.sock");
        Path shm = Files.write(nobody.home.resolve("address"), addresses.get("shm"));
        Files.setAttribute(shm, "unix:uid", Nobody.ID);
        Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rwxrwxrwx"));
        Files.setPosixFilePermissions(state, PosixFilePermissions.fromString("rwxr-xr-x"));
        try {
            Child.Result result =
                    nobody.run(nobody.java(Neighbour.class, socket.toString(), Long.toString(pid), shm.toString()));
            assertThat(result.out()).as(result.err()).contains("takes no orders from nobody", "ring refused");
        } finally {
            Files.setPosixFilePermissions(state, PosixFilePermissions.fromString("rwx------"));
        }
    }

    @Test
    void aFolderThatIsALinkOrAnotherUsersIsRefused() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), state);
        Map.of(link, "is a link", nobody.home, "belongs to another user").forEach((refused, reason) -> {
            Child.Result tool = Cli.call("ps", "--state-dir", refused.toString());
            assertThat(tool.status()).isEqualTo(2);
            assertThat(tool.err()).contains(reason);
            Child.Result engine = Child.run(Map.of("FLOE_DIR", refused.toString()), Child.java(Resident.class));
            assertThat(engine.status()).isNotZero();
            assertThat(engine.err()).contains(reason);
        });
    }

    private static InetSocketAddress port() {
        byte[] tcp = addresses.get("tcp");
        return new InetSocketAddress(
                InetAddress.getLoopbackAddress(), ByteBuffer.wrap(tcp).getChar(tcp.length - 2));
    }

    @Test
    void aTcpCallerWithoutTheSecretIsNotHeard() throws IOException {
        try (Socket _ = new Socket(port().getAddress(), port().getPort());
                Socket hasty = new Socket(port().getAddress(), port().getPort())) {
            // A whole tagged message, which rank 1 would take.
            ByteBuffer frame = ByteBuffer.allocate(16).order(ByteOrder.nativeOrder());
            hasty.getOutputStream()
                    .write(frame.putInt(Frames.TAG_EAGER).putInt(0).putLong(666).array());
            byte[] asRankZero = ByteBuffer.allocate(16).putLong(0).putLong(1).array();
            assertThat(call(new byte[KEY_BYTES], asRankZero)).isEqualTo(Handshake.Problem.STRANGER);
            // The right secret gets as far as its empty question, though the silent caller is still there.
            assertThat(call(Arrays.copyOf(addresses.get("tcp"), KEY_BYTES), new byte[0]))
                    .isEqualTo(Handshake.Problem.SILENT);
            Await.until(
                    "the strangers are noted",
                    () -> floe("inspect", "home", "errors").out().contains("did not prove the secret"));
        }
    }

    private static Handshake.Problem call(byte[] secret, byte[] question) throws IOException {
        int socket = InetSockets.open(port());
        try {
            Deadline deadline = Deadline.after(Await.DEADLINE);
            Handshake handshake = new Handshake(socket, secret, () -> false);
            return catchThrowableOfType(
                            Handshake.Failure.class, () -> handshake.ask(port(), question, deadline, deadline))
                    .problem();
        } finally {
            Libc.close(socket);
        }
    }

    @Test
    void aJobOnOneHostListensOnLoopbackOnly() {
        String listeners = Child.run(Map.of(), List.of(Needs.program("ss").toString(), "-Hltnp"))
                .out();
        assertThat(listeners.lines().filter(line -> line.contains("pid=" + pid + ",")))
                .singleElement()
                .asString()
                .contains(" 127.0.0.1:" + port().getPort() + " ");
    }

    @Test
    void theSecretsAreInNoCommandLineLogSnapshotOrRecording() throws IOException {
        Path snapshot = folder.resolve("home.snapshot");
        Path recordings = folder.resolve("recordings");
        assertThat(floe("snapshot", "home", "-o", snapshot.toString()).status()).isZero();
        Child.Result recorded = floe("record", "home:1", "--duration", "1s", "-o", recordings.toString());
        assertThat(recorded.status()).as(recorded.err()).isZero();
        assertThat(holdsASecret(Files.readAllBytes(addressFile))).isTrue();
        Path process = Path.of("/proc/" + pid);
        for (Path file : List.of(
                process.resolve("cmdline"),
                process.resolve("environ"),
                find(state, pid + "-*.state"),
                find(recordings, "*.jfr"))) {
            assertThat(holdsASecret(Files.readAllBytes(file)))
                    .as("%s holds a secret", file)
                    .isFalse();
        }
        try (InputStream in = new GZIPInputStream(Files.newInputStream(snapshot))) {
            assertThat(holdsASecret(in.readAllBytes())).isFalse();
        }
        assertThat(holdsASecret((job.out() + job.err()).getBytes(StandardCharsets.UTF_8)))
                .isFalse();
    }

    private static boolean holdsASecret(byte[] content) {
        String text = new String(content, StandardCharsets.ISO_8859_1);
        return Stream.of(Arrays.copyOf(addresses.get("tcp"), 15), Arrays.copyOfRange(addresses.get("shm"), 16, 31))
                .flatMap(secret -> Stream.of(
                        new String(secret, StandardCharsets.ISO_8859_1),
                        HexFormat.of().formatHex(secret),
                        HexFormat.of().withUpperCase().formatHex(secret),
                        Base64.getEncoder().encodeToString(secret),
                        Arrays.toString(secret).replace("]", "")))
                .anyMatch(text::contains);
    }

    @ParameterizedTest
    @ValueSource(strings = {"inspect home memory", "inspect home memory --json", "stacks home", "stacks home --json"})
    void aTargetsTextReachesTheTerminalAsText(String command) {
        Child.Result result = floe(command.split(" "));
        assertThat(result.out()).as(result.err()).contains("touch hit");
        assertThat(result.out() + result.err()).doesNotContain("\u001b[2J", "\u009b");
    }

    @Test
    void noNameReachesAShellOrGdbUnquoted() {
        Needs.program("gdb");
        Child.Result gdb = Child.run(
                Map.of("FLOE_DIR", state.toString()),
                Stream.concat(
                                Stream.of("env", "-C", folder.toString()),
                                Child.java(Main.class, "attach", "home:1", "--debugger", "gdb").stream())
                        .toList());
        assertThat(gdb.status()).as(gdb.err()).isZero();
        assertThat(gdb.out()).contains("(gdb)").doesNotContain("\u001b");
        String script = "cd \"$0\" && printf %s " + Shell.quote(Resident.NAME.replace("\u009b", ""));
        assertThat(Child.run(Map.of(), List.of("sh", "-c", script, folder.toString()))
                        .out())
                .isEqualTo(Resident.NAME.replace("\u009b", ""));
        assertThat(folder.resolve("hit")).doesNotExist();
    }

    @Test
    void anOrdinaryUserRunsAndChangesAJobFromAPathWithSpaces() {
        try (Child own = nobody.start(
                nobody.java(Main.class, "run", "-n", "2", "-cp", nobody.classPath, Resident.class.getName()))) {
            own.awaitOutput("ready");
            Child.Result set = nobody.run(nobody.java(Main.class, "set", "protocol_eager_limit", "1234"));
            assertThat(set.status()).as(set.err()).isZero();
            assertThat(nobody.run(nobody.java(Main.class, "inspect", "Resident", "vars"))
                            .out())
                    .contains("1234");
            assertThat(own.finish().out()).contains("got tag 7");
        }
    }
}
