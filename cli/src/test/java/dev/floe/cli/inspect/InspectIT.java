package dev.floe.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Looks into one real job with a wrong tag; the last tests stop and kill its ranks. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InspectIT {
    @TempDir
    static Path temporary;

    private static Scene scene;

    @BeforeAll
    static void start() {
        scene = Scene.start(
                temporary.resolve("state"), "mismatch", 3, "--keep-going", "--mca", "protocol_eager_limit", "4k");
        scene.await("why", "near-miss", "rank 2 waits in barrier");
        scene.await("inspect queues", "sending");
    }

    @AfterAll
    static void end() {
        scene.close();
    }

    private static List<String> rows(JsonNode array, String... keys) {
        return array.valueStream()
                .map(row -> Stream.of(keys).map(key -> row.get(key).asText()).collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void psListsTheRanks() {
        assertThat(rows(scene.json("ps"), "job", "rank", "phase"))
                .containsExactly("mismatch 0 running", "mismatch 1 running", "mismatch 2 running");
        assertThat(scene.floe("ps", Long.toString(scene.pid(1))).out())
                .hasLineCount(2)
                .contains("in receive at", "Scenes.java:");
    }

    @Test
    void inspectShowsEachSection() {
        assertThat(rows(scene.json("inspect", "mismatch", "queues"), "rank", "kind", "peer", "tag", "bytes"))
                .contains("0 sending 2 9 1048576", "1 posted 0 8 8", "1 unexpected 0 7 8");
        assertThat(rows(scene.json("inspect", "mismatch:1", "vars"), "name", "value", "source"))
                .contains("protocol_eager_limit 4k command line");
        assertThat(rows(scene.json("inspect", ":0", "endpoints"), "peer", "transport", "messagesSent", "bytesSent"))
                .contains("1 shm 2 1048584");
        assertThat(rows(scene.json("inspect", "pools"), "rank", "name", "inUse", "capacity"))
                .isNotEmpty();
        assertThat(scene.floe("inspect", "vars").out()).containsPattern("0-2 +protocol_eager_limit +4k");
        assertThat(rows(scene.json("inspect", ":2", "vars", "--name", "EAGER_LIM"), "name"))
                .containsExactly("protocol_eager_limit");
        assertThat(scene.floe("inspect").out()).contains("mismatch: ranks 0-2 running", "\nqueues\n", "\nendpoints\n");
        for (String section : Sections.NAMES)
            assertThat(scene.json("inspect").get(section).isArray()).isTrue();
        assertThat(scene.floe("inspect", "waits", "--watch", "--interval", "10ms", "--count", "3")
                        .out()
                        .split("THREAD", -1))
                .hasSize(4);
    }

    @Test
    void whyFindsTheWrongTagAndDoesNotCallItADeadlock() {
        Child.Result why = scene.floe("why");
        assertThat(why.status()).isZero();
        assertThat(why.out())
                .contains(
                        "rank 1 waits for tag 8 from rank 0; a message with tag 7 from rank 0",
                        "Scenes.mismatch(Scenes.java:",
                        "ranks 0-1 have not come to barrier");
        assertThat(scene.json("why").get("verdict").asText()).isEqualTo("waiting");
    }

    @Test
    void explainGivesTheRoutesAndTheLosers() {
        JsonNode explained = scene.json("explain", "mismatch", "--peer", "1", "--size", "4097");
        assertThat(explained.get("protocol").asText()).isEqualTo("rendezvous");
        assertThat(rows(explained.get("routes"), "protocol", "minBytes", "bytesSent"))
                .containsExactly("eager 0 8", "rendezvous 4097 1048576");
        assertThat(rows(explained.get("candidates"), "transport", "chosen"))
                .contains("self false", "shm true", "tcp false");
        assertThat(scene.floe("explain", "--peer", "1", "--size", "4k").out())
                .contains(
                        "over shm",
                        "by the eager protocol",
                        "1 sent and 0 received went by a single copy",
                        "protocol_eager_limit",
                        "largest eager frame");
    }

    @Test
    void badInputIsToldItsCure() {
        Map.of(
                        "inspect mismatch heap",
                        "The sections are",
                        "why nobody",
                        "The jobs are: mismatch",
                        "inspect mismatch:3",
                        "ranks are 0-2",
                        "explain --peer 3",
                        "from 0 to 2",
                        "explain --size big",
                        "not a size",
                        "ps --hostfile missing",
                        "no such file")
                .forEach((command, message) -> {
                    Child.Result result = scene.floe(command.split(" "));
                    assertThat(result.status()).as(command).isEqualTo(2);
                    assertThat(result.err()).contains(message);
                });
    }

    @Test
    void hostsAreReadThroughTheRemoteShellAndSilentOnesAreNamed() throws IOException {
        List<String> files = rows(scene.json("ps"), "stateFile");
        for (int rank = 0; rank < 3; rank++) {
            Path host = Files.createDirectories(temporary.resolve(rank == 0 ? "a" : "b"));
            Files.createLink(host.resolve(rank + ".state"), Path.of(files.get(rank)));
        }
        Path floe = script("floe", "exec '" + String.join("' '", Child.java(Main.class)) + "' \"$@\"");
        Path shell = script("shell", """
                case $1 in down) echo 'No route to host' >&2; exit 255;; mute) exec sleep 100;; esac
                echo Welcome; export FLOE_DIR="$(dirname "$0")/$1"; shift; exec sh -c "$*"
                """);
        List<String> remote = List.of("--remote-shell", "'" + shell + "'", "--remote-floe", floe.toString());

        Child.Result why = call(remote, "why", "--hosts", "a,b,down", "--host-timeout", "100s");
        assertThat(why.out())
                .contains("a message with tag 7", "rank 0 is awaited", "host down did not answer: No route to host");
        assertThat(call(remote, "stacks", "--hosts", "a,b", "--host-timeout", "100s")
                        .out())
                .contains("Scenes.main", "Scenes.mismatch")
                .doesNotContain("no stacks");
        Child.Result pools = call(remote, "inspect", "pools", "--json", "--hosts", "a,b", "--host-timeout", "100s");
        assertThat(rows(Cli.json(pools), "rank")).contains("0", "1", "2");
        Child.Result ps = call(remote, "ps", "--hosts", "mute", "--host-timeout", "100ms");
        assertThat(ps.err()).contains("host mute did not answer: nothing came within 100 ms");
        assertThat(ps.status()).isEqualTo(1);
    }

    private static Child.Result call(List<String> options, String... arguments) {
        return Cli.call(Stream.concat(Stream.of(arguments), options.stream()).toArray(String[]::new));
    }

    private static Path script(String name, String body) throws IOException {
        Path script = Files.writeString(temporary.resolve(name), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aStoppedOrKilledRankIsStillReadAndOnlyTheDeadAreCleaned() throws IOException {
        long pid = scene.pid(1);
        Child.signal(pid, "STOP");
        assertThat(scene.await("why", "peer-stopped", "kill -CONT " + pid).status())
                .isEqualTo(1);
        assertThat(rows(scene.json("inspect", ":1", "queues"), "kind", "tag")).contains("posted 8", "unexpected 7");
        assertThat(scene.floe("clean").out()).contains("Nothing to remove");

        Child.signal(scene.pid(2), "STOP");
        Child.signal(pid, "KILL");
        assertThat(scene.await("why", "(3 ranks): peer-dead", "rank 1 is dead").status())
                .isEqualTo(1);
        assertThat(rows(scene.json("inspect", ":1", "queues"), "kind", "tag")).contains("posted 8", "unexpected 7");

        Path foreign = Files.writeString(scene.folder().resolve("notes.state"), "not Floe's");
        assertThat(scene.floe("clean", "--dry-run").out())
                .startsWith("Would remove mismatch:1")
                .hasLineCount(1);
        assertThat(rows(scene.json("clean"), "rank")).containsExactly("1");
        assertThat(rows(scene.json("ps"), "rank")).containsExactly("0", "2");
        assertThat(foreign).exists();
    }
}
