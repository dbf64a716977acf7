package dev.floe.tui;

import static org.assertj.core.api.Assertions.assertThat;

import com.googlecode.lanterna.TextColor;
import dev.floe.probes.control.RemoteVariables;
import dev.floe.probes.model.Phase;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import dev.floe.probes.process.SavedSource;
import dev.floe.recordings.snapshot.SnapshotFile;
import dev.floe.testing.Await;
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
            top.shows("[1-9][\\d.]*k? msg/s", "2 +" + job.rank(2).pid() + " +running", "[▁-█]", "Findings");
            top.type("2").shows("Bytes", "rank 0 → rank 1 .* by shm");
            top.type("3").shows("unexpected-64 +worker 0", "PEAK");
            top.type("4").shows("57% ■", "▒{8}", "█{8}", "1 MiB +1 reference");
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
            top.type("jj").shows("3/3").type("sS").shows("RANK▲", "1/3");
            top.type("\n").shows("stencil › rank 2", "pid " + job.rank(2).pid());
            top.type("6").shows("Rank 2 → rank 0").type("]").shows("Rank 0 → rank 1");
            top.type(ESC + ESC).shows("› jobs", "stencil +3 +(healthy|waiting)");
            top.type("\np").shows("PAUSED", "3 ranks");
        }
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
        String keys = "012345678\n\n\n" + ESC + ESC + "jjkhGgsSm[]?wfcl/ea";
        int[][] sizes = {{1, 1}, {30, 8}, {31, 11}, {45, 14}, {60, 17}, {29, 40}, {141, 9}, {200, 60}};
        try (VirtualTop top = new VirtualTop(new LocalSource(job.state()), VirtualTop.COLOUR, true, null)) {
            for (int[] size : sizes) {
                top.resize(size[0], size[1]);
                random.ints(60, 0, keys.length()).forEach(index -> top.type(keys.substring(index, index + 1)));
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
            RemoteVariables.set(List.of(job.rank(0)), "fault_inject_delay", "7ms", Await.DEADLINE);
            top.type("/fault_inject_delay\n").shows("\\d\\d:\\d\\d:\\d\\d.\\d{3} +0 +Variable", "7ms");
        }
    }

    @Test
    void opensASnapshotAsItOpensALiveJob(@TempDir Path folder) {
        Path file = folder.resolve("stencil.snapshot");
        SnapshotFile.write(file, new LocalSource(job.state()).read(Detail.STACKS, ""));
        try (VirtualTop top = new VirtualTop(new SavedSource(file, SnapshotFile.read(file)))) {
            top.shows("stencil", "snapshot", "MESSAGES").type("K").shows("A snapshot cannot be changed");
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
            top.type("ry1").shows("peer-dead", "1 +\\d+ +dead");
        }
    }
}
