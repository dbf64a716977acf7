package dev.floe.cli.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.testing.Child;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopCommandIT {
    private static final String ESC = "\u001b";

    @TempDir
    static Path shared;

    static LiveJob job;

    @BeforeAll
    static void startJob() throws IOException {
        job = LiveJob.start(shared, 3);
    }

    @AfterAll
    static void endJob() {
        job.close();
    }

    @Test
    void printsOneFrameWithoutATerminal() {
        Child.Result frame =
                Cli.call("top", "--once", "--ascii", "--state-dir", job.state().toString());
        assertThat(frame.status()).isZero();
        assertThat(frame.out()).contains("stencil", "3 ranks", "Findings").doesNotContain(ESC, "q quit");
        assertThat(frame.out().lines())
                .hasSizeLessThan(20)
                .anyMatch(line -> line.matches(".*2 +\\d+ +(running|waiting).*"));
        assertThat(Cli.call("top", "nothing", "--state-dir", job.state().toString())
                        .err())
                .contains("found no job");
    }

    @Test
    void readsOtherHostsAndNamesOneThatIsSilent() throws IOException {
        Path shell = job.script(
                "remote-shell", "[ \"$1\" = up ] || { echo no route >&2; exit 255; }; shift; exec sh -c \"$*\"");
        Child.Result frame = Cli.call(
                "top",
                "--once",
                "--hosts=up,down",
                "--host-timeout=100s",
                "--remote-shell=" + shell,
                "--remote-floe=" + job.floeScript());
        assertThat(frame.out())
                .containsPattern("2 +\\d+ +up +(running|waiting) +\\d+% +[\\d.]+ MiB +(none|\\d)")
                .contains("host down did not answer");
    }

    @Test
    void printsOneViewOfASnapshot(@TempDir Path folder) {
        String file = folder.resolve("stencil.snapshot").toString();
        assertThat(Cli.call("snapshot", "--state-dir", job.state().toString(), "-o", file)
                        .status())
                .isZero();
        assertThat(Cli.call("top", "--once", "--view=queues", file + ":1").out())
                .containsPattern("1 +unexpected +0 +77");
    }

    @Test
    void aSnapshotOfTheFirstReleaseHasNoProcessorTimeMemoryOrBinding() {
        assertThat(Cli.call("top", "--once", "src/test/resources/formats/1/stall.snapshot")
                        .out())
                .containsPattern("0 +\\d+ +waiting +\\? +\\? +\\? .* in ");
    }
}
