package dev.floe.tui;

import static org.assertj.core.api.Assertions.assertThat;

import com.googlecode.lanterna.TextColor;
import dev.floe.probes.control.VariableSetter;
import dev.floe.probes.model.Phase;
import dev.floe.probes.os.CpuList;
import dev.floe.probes.os.Proc;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import dev.floe.probes.process.SavedSource;
import dev.floe.recordings.snapshot.SnapshotFile;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import dev.floe.tui.draw.TerminalAbilities;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopIT {
    private static final String ESC = "\u001b";

    @TempDir
    static Path shared;

    static StencilJob job;

    @BeforeAll
    static void startJob() throws IOException {
        job = StencilJob.start(shared, 3);
    }

    @AfterAll
    static void endJob() {
        job.close();
    }

    private static VirtualTop top() {
        return new VirtualTop(new LocalSource(job.state())).shows("stencil", "3 ranks");
    }

    @Test
    void everyViewShowsTheLiveJob() {
        try (VirtualTop top = top()) {
            top.shows(
                    "[1-9][\\d.]*k? msg/s",
                    "2 +running +\\d+% +[\\d.]+ MiB .* exchanging messages",
                    "[▁-█]",
                    "Findings");
            top.type("2").shows("Bytes", "rank 0 → rank 1 .* by shm");
            top.type("3").shows("1 +unexpected-64 +[1-9]", "PEAK", "GROWTH", "HISTORY");
            top.type("/77\n\n").shows("In use, ", "1 +1 B +.* unreceived tag 77 from rank 0");
            top.type("4").shows("57% +1.5 MiB +1.5 MiB");
            top.type("\n").shows("1 +1 MiB +in use, registered at Stencil.java:\\d+", "▒{8}", "█{8}");
            top.type("G").shows("1 MiB +1 reference");
            top.type("5/77\n").shows("1 +unexpected +0 +77 +1 B");
            top.type("6").shows("0 +1 +shm", "up to .* eager", "chosen: ");
            top.type("7/fault_action\n").shows("fault_action +freeze .* environment");
            top.type("8").shows("No rank has had an error");
            top.type("9").shows("thread main +ranks 0-2", "Stencil.main\\(Stencil.java:\\d+\\)");
            top.type("?").shows("Keys", "drill down");
        }
    }

    @Test
    void drillsDownAndBackAndKeepsTheSelectionOnItsRow() {
        try (VirtualTop top = top()) {
            top.type("jj").shows("3/3").type("sS").shows("RANK▼", "1/3");
            top.type("\n").shows("stencil › rank 2", "pid " + job.rank(2).pid());
            top.type("6").shows("Rank 2 → rank 0").type("]").shows("Rank 0 → rank 1");
            top.type(ESC + ESC).shows("› jobs", "stencil +3 +(healthy|waiting)");
            top.type("\np").shows("PAUSED", "3 ranks");
        }
    }

    @Test
    void theMouseSelectsSortsScrollsAndOpens() {
        try (VirtualTop top = top()) {
            top.resize(140, 24).shows("PID").type("p").shows("PAUSED");
            top.click("RANK").shows("RANK▲").click("RANK").shows("RANK▼.*\n│ +2 ");
            String second = " " + job.rank(1).pid() + " ";
            top.click(second).shows("2/3", "Rank 1").click(second).shows("stencil › rank 1", "binding");
            top.wheelDown("binding").shows(" 4-\\d+/\\d+ ");
            top.click("stencil").shows("RANK▼").click("7 Vars").shows(" 1/\\d\\d");
            top.wheelDown("VARIABLE").shows(" 4/\\d\\d");
            top.type("1K").shows("End rank 1").click("7 Vars").click("n no").shows("╭─ Ranks", "\\A(?!(?s).*End rank)");
            top.click("w why").shows("╭─ Why");
            top.click("floe top").shows("› jobs");
        }
    }

    @Test
    void ranksThatAreBoundToOneCoreAreAFinding() {
        String own = Proc.field("/proc/self/status", "Cpus_allowed_list").orElseThrow();
        Needs.that(CpuList.parse(own).cardinality() > 1, "two CPUs");
        String cpu = Integer.toString(CpuList.parse(own).nextSetBit(0));
        try (VirtualTop top = top()) {
            bind(cpu, 0, 2);
            top.shows("2 +\\w+ +\\d+% +[\\d.]+ MiB +" + cpu + " ");
            top.type("w").shows("ranks 0,2 may run only on CPU " + cpu + " of .*: 2 ranks on 1 core");
        } finally {
            bind(own, 0, 2);
        }
    }

    private static void bind(String cpus, int... ranks) {
        for (int rank : ranks) {
            List<String> command = List.of(
                    Needs.program("taskset").toString(),
                    "-pc",
                    cpus,
                    Long.toString(job.rank(rank).pid()));
            assertThat(Child.run(Map.of(), command).status()).isZero();
        }
    }

    @Test
    void showsEachClientOfAServiceApart(@TempDir Path folder) {
        try (Child server = sink(folder, "server");
                VirtualTop top = new VirtualTop(new LocalSource(folder))) {
            server.awaitOutput("is the port");
            top.shows("› server", "listening", "No connection has been made yet");
            try (Child client = sink(folder, "client", server.out().split(" ", -1)[0])) {
                String name = " +open +client \\(pid " + client.process().pid() + "\\)";
                top.shows("[1-9]\\d* msg/s", "serving clients").type("2");
                top.shows(
                        "Clients", "127.0.0.1:\\d+ +0 +0 +\\d" + name, "127.0.0.1:\\d+ +[1-9][\\d.]* +0 +\\d+" + name);
                top.click("floe top")
                        .shows("› jobs", "server +1 ")
                        .click("client")
                        .shows("Findings of client")
                        .type("2");
                top.shows("Servers", "server \\(pid " + server.process().pid(), "it is +serving clients");
            }
        }
    }

    private static Child sink(Path folder, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Child.java(Sink.class, arguments));
        builder.environment().put("FLOE_DIR", folder.toString());
        return Child.start(builder);
    }

    @Test
    void settingAVariableAsksFirstAndReadOnlyForbidsIt() {
        String edit = "7/fault_freeze_timeout\ne\b\b\b";
        try (VirtualTop top = new VirtualTop(new LocalSource(job.state()), VirtualTop.COLOUR, true, null)) {
            top.shows("read-only").type("K").shows("--read-only forbids that");
            top.type("7/fault_freeze_timeout\n").shows("1/1").type("e").shows("--read-only forbids that");
        }
        try (VirtualTop top = top()) {
            top.type(edit + "9min\n")
                    .shows("Set fault_freeze_timeout to '9min' in ranks 0-2")
                    .type("\n");
            top.type("e\b\b\bsoon\ny").shows("Not set in ranks 0-2");
            assertThat(job.rank(0)
                            .variable("fault_freeze_timeout")
                            .orElseThrow()
                            .value())
                    .isEqualTo("inf");
            top.type("]" + edit + "8min\ny").shows("= 8min in rank 0");
            top.type(ESC + ESC).shows("8min \\(rank 0\\); inf \\(ranks 1-2\\)");
        }
    }

    @Test
    void browsesANativeLibrarysVariables() {
        try (VirtualTop top =
                new VirtualTop(new LocalSource(job.state()), VirtualTop.COLOUR, false, Needs.library("ucx"))) {
            top.type("7o/UCX_TLS\n").shows("Variables of UCX", "UCX_TLS +all");
        }
    }

    @Test
    void drawsInAsciiWithoutColour() {
        try (VirtualTop top =
                new VirtualTop(new LocalSource(job.state()), new TerminalAbilities(0, true), false, null)) {
            Map.of("1", "Findings", "2", "rows send", "3", "PEAK", "4", "HIT RATE", "6", "PROTOCOL")
                    .forEach((key, sign) -> {
                        assertThat(top.type(key).shows(sign).text())
                                .matches("[ -~\n]*")
                                .doesNotContain("??");
                        assertThat(top.cells().stream().flatMap(List::stream))
                                .allMatch(cell -> cell.getForegroundColor().equals(TextColor.ANSI.DEFAULT)
                                        && cell.getBackgroundColor().equals(TextColor.ANSI.DEFAULT));
                    });
        }
    }

    @Test
    void survivesAnyKeysAtAnySize() {
        Random random = new Random(5);
        String keys = "012345678\n\n\n" + ESC + ESC + "jjkhGgsS<PMm[]?wfcl/ea";
        int[][] sizes = {{1, 1}, {30, 8}, {31, 11}, {45, 14}, {60, 17}, {29, 40}, {141, 9}, {200, 60}};
        try (VirtualTop top = new VirtualTop(new LocalSource(job.state()), VirtualTop.COLOUR, true, null)) {
            for (int[] size : sizes) {
                top.resize(size[0], size[1]);
                random.ints(60, 0, keys.length()).forEach(index -> {
                    top.type(keys.substring(index, index + 1));
                    // A click on the last line may quit.
                    if (index % 4 == 0) top.click(random.nextInt(size[0] + 2), random.nextInt(size[1]) - 1);
                });
                top.awaitKeysTaken();
            }
            top.type("\n1").shows("floe top.{150,}\n", "q quit");
        }
    }

    @Test
    void recordsEventsOnRequest() {
        try (VirtualTop top = top()) {
            top.type("]0").shows("No rank is recording").type("e").shows("Start a JFR recording in rank 0");
            top.type("y").shows("Recording in rank 0");
            VariableSetter.set(List.of(job.rank(0)), "fault_inject_delay", "7ms", Await.DEADLINE);
            top.type("/fault_inject_delay\n").shows("\\d\\d:\\d\\d:\\d\\d.\\d{3} +0 +Variable", "7ms");
        }
    }

    @Test
    void opensASnapshotAsItOpensALiveJob(@TempDir Path folder) {
        Path file = folder.resolve("stencil.snapshot");
        SnapshotFile.write(file, new LocalSource(job.state()).read(Detail.STACKS, ""));
        try (VirtualTop top = new VirtualTop(new SavedSource(file, SnapshotFile.read(file)))) {
            top.shows("stencil", "snapshot", "MESSAGES", "CPU TIME", "running +[\\d.]+ m?s +[\\d.]+ MiB")
                    .type("K")
                    .shows("A snapshot cannot be changed");
            top.type("2").shows("Bytes since the start").type("9").shows("Stencil.main");
        }
    }

    @Test
    void followsAJobFromItsStartThroughAFreezeToItsDeath(@TempDir Path folder) throws IOException {
        try (VirtualTop top = new VirtualTop(new LocalSource(folder.resolve("state"))).shows("No Floe job is running");
                StencilJob failing = StencilJob.start(folder, 2)) {
            top.shows("stencil", "2 ranks");
            failing.order("fail");
            top.shows("FROZEN rank 1", "peer-frozen", "r resume");
            top.type("5").shows("0 +posted +1 .* Stencil.java:\\d+|Stencil.main");
            top.type("f").shows("Fault of rank 1", "-> +\\d+ .*throw new");
            top.type("d").shows("the debugger was opened on rank 1");
            top.type("r").shows("Resume rank 1 of stencil\\?").type("n8").shows("the grid has diverged");
            assertThat(failing.rank(1).phase()).isEqualTo(Phase.FROZEN);
            top.type("ry1").shows("peer-dead", "1 +dead +- +-");
        }
    }
}
