package dev.floe.cli.recording;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.engine.schema.HostSchema;
import dev.floe.engine.text.Shell;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.LocalSource;
import dev.floe.recordings.capture.LiveEvents;
import dev.floe.recordings.snapshot.SnapshotFile;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recordings and snapshots of real jobs: running, faulting and killed. */
class LiveJobIT {
    @TempDir
    Path folder;

    private String path(String name) {
        return folder.resolve(name).toString();
    }

    private Child.Result call(String command, String... arguments) {
        Child.Result result =
                Cli.call(Stream.concat(Stream.of(command, "--state-dir", path("state")), Stream.of(arguments))
                        .toArray(String[]::new));
        assertThat(result.status()).as(result.toString()).isZero();
        return result;
    }

    private List<ProcessState> processes() {
        // A reading also holds the MPI jobs that happen to run on this host.
        return new LocalSource(folder.resolve("state"))
                .read().processes().stream()
                        .filter(process -> !process.isUnwatched())
                        .toList();
    }

    @Test
    void aRunningJobIsRecordedWatchedAndSaved() throws IOException {
        try (Child job = Cli.start(
                Map.of("FLOE_DIR", path("state"), "MY_TOKEN", "a-secret-of-the-environment"),
                Recorded.command("loop", "-n", "2", "--name", "loop"))) {
            job.awaitOutput("looping");
            call("snapshot", "loop:1", "-o", path("a.snapshot"));
            try (LiveEvents live = new LiveEvents()) {
                assertThat(live.record(processes())).isEmpty();
                call("set", "protocol_eager_limit", "1k");
                for (String name : List.of("VariableChange", "Wait")) {
                    Await.until(
                            name,
                            () -> live.poll(processes()).stream()
                                    .anyMatch(line ->
                                            line.rank() == 0 && line.name().equals(name)));
                }
                call("snapshot", "-o", path("b.snapshot"));
            }
            assertThat(call("record", "loop", "-o", path("taken"), "--duration", "1s")
                            .out()
                            .lines())
                    .hasSize(2);
            assertThat(Cli.call("report", path("taken")).out()).contains("Job loop: 2 ranks", "rank 0 waited");
            assertThat(call("record", "-o", path("brief"), "--duration", "1ms")
                            .out()
                            .lines())
                    .hasSize(2);
            assertThat(folder.resolve("brief").toFile().list()).containsExactlyInAnyOrder("rank-0.jfr", "rank-1.jfr");
            checkOtherHosts();
        }
        checkSnapshots();
    }

    private void checkOtherHosts() throws IOException {
        Path shell = Files.writeString(folder.resolve("shell"), "shift; exec sh -c \"$*\"");
        String floe = Shell.join(Child.java(Main.class));
        Path script = Files.writeString(folder.resolve("floe"), "#!/bin/sh\nexec " + floe + " \"$@\"\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        call(
                "snapshot",
                "--hosts",
                "far",
                "--remote-shell",
                "sh " + shell,
                "--remote-floe",
                script.toString(),
                "--host-timeout",
                "100s",
                "-o",
                path("far.snapshot"));
        assertThat(SnapshotFile.read(folder.resolve("far.snapshot")).readings())
                .hasSize(2)
                .allSatisfy(reading -> {
                    assertThat(reading.via()).isEqualTo("far");
                    assertThat(reading.image().table(HostSchema.TABLE).rows()).hasSize(1);
                });
    }

    private void checkSnapshots() throws IOException {
        assertThat(call("stacks", path("a.snapshot")).out()).contains("Recorded.loop");
        assertThat(call("inspect", path("a.snapshot") + ":1", "queues").out()).contains("unexpected");
        assertThat(call("diff", path("a.snapshot"), path("b.snapshot")).out())
                .containsPattern("\\A.*changes\\nprotocol_eager_limit changed from 64k to 1k .*in ranks 0-1\\.\\n")
                .containsPattern("traffic +tag messagesSent +\\d+ +\\d+ +\\+\\d");
        assertThat(Cli.call("report", path("b.snapshot")).out()).contains("rank 0 waited", "A snapshot has");
        try (InputStream text = new GZIPInputStream(Files.newInputStream(folder.resolve("b.snapshot")))) {
            assertThat(new String(text.readAllBytes(), StandardCharsets.UTF_8))
                    .contains("cpuModel", "dev.floe.VariableChange")
                    .doesNotContain(Recorded.PAYLOAD, "a-secret");
        }
    }

    @Test
    void eachClientOfAServiceIsShownApart() {
        try (Child job =
                Cli.start(Map.of("FLOE_DIR", path("state")), Recorded.command("service", "-n", "1", "--name", "rpc"))) {
            job.awaitOutput("serving");
            call("snapshot", "-o", path("a.snapshot"));
            call("record", "-o", path("taken"), "--duration", "1s");
            call("snapshot", "-o", path("b.snapshot"));
        }
        for (String saved : List.of("taken", "b.snapshot")) {
            JsonNode report = Cli.json(Cli.call("report", "--json", path(saved)));
            assertThat(report.get("connections")
                            .valueStream()
                            .map(end -> end.get("role").asText() + " "
                                    + Math.round(end.get("bytesReceived").asDouble()
                                            / end.get("messagesReceived").asDouble()
                                            / 8)))
                    .as(saved)
                    .containsExactlyInAnyOrder("client 1", "client 2", "server 1", "server 2");
            assertThat(Cli.call("report", path(saved)).out())
                    .contains(" from 2 clients")
                    .containsPattern("client +endpoint 2 at \\S+:\\d+ +open");
        }
        assertThat(Cli.call("report", path("taken")).out())
                .contains("awaiting-client", "of the SAMPLE, and not of all");
        assertThat(call("diff", path("a.snapshot"), path("b.snapshot")).out())
                .contains("No variable changed.")
                .containsPattern("endpoint 2 at \\S+ messagesReceived +\\d+ +\\d+ +\\+\\d");
    }

    @Test
    void whatAKilledRankHadFlushedIsRecovered() {
        try (Child job = Cli.start(
                Map.of("FLOE_DIR", path("state")), Recorded.command("loop", "-n", "2", "--record", path("run")))) {
            job.awaitOutput("looping");
            Await.until(
                    "a flushed wait",
                    () -> Cli.call("report", path("run")).out().contains("rank 0 waited"));
            Child.signal(processes().getFirst().pid(), "KILL");
            assertThat(job.finish().err()).contains("rank-0.recovered.jfr", "about the last second may be missing");
        }
        assertThat(folder.resolve("run").toFile().list())
                .contains("rank-0.recovered.jfr")
                .allMatch(name -> name.endsWith(".jfr"));
        assertThat(Cli.call("report", path("run")).out())
                .contains("rank 0 waited", "Rank 0's recording was never finished");
        call("snapshot", "-o", path("dead.snapshot"));
        assertThat(Cli.json(call("ps", "--json", path("dead.snapshot")))
                        .at("/0/phase")
                        .asText())
                .isEqualTo("dead");
    }

    @Test
    void aFaultDumpsTheRecentPastAndTakesASnapshot() {
        ProcessBuilder builder = new ProcessBuilder(Child.java(
                        Main.class,
                        Recorded.command("fail", "-n", "2", "--record", "run", "--on-error", "snapshot,freeze")))
                .directory(folder.toFile());
        builder.environment().put("FLOE_DIR", path("state"));
        try (Child job = Child.start(builder)) {
            job.awaitOutput("frozen (pid");
            assertThat(Cli.call("report", path("run/rank-1.jfr")).out()).contains("fault (uncaught)", "no data");
            String snapshot = path("floe-fault-" + processes().getLast().pid() + ".snapshot");
            assertThat(call("inspect", snapshot, "errors").out()).contains("no data");
            assertThat(call("stacks", snapshot).out())
                    .contains("^ fault in rank 1")
                    .doesNotContain("uncaughtException");
            assertThat(call("ps", snapshot).out().lines()).hasSize(3);
            call("snapshot", "-o", path("frozen.snapshot"));
            assertThat(Cli.call("why", path("frozen.snapshot")).out()).contains("frozen");
            call("resume", ":1");
            job.finish();
        }
        assertThat(Cli.json(Cli.call("report", "--json", path("run"))).get("pauses"))
                .anyMatch(pause -> pause.get("kind").asText().equals("freeze"));
    }
}
