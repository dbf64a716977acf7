package dev.floe.probes.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.Writer;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TargetTest {
    private static Reading process(String job, String id, int rank, long pid, long startedAt, Phase phase) {
        RowImage row = new RowImage(
                Map.of("job", job, "jobId", id, "rank", (long) rank, "size", 3L, "pid", pid, "startedAt", startedAt));
        return new Reading(
                new StateImage(List.of(new TableImage("process", List.of(row), 2, 1))), phase, 9, "/f/" + pid, "");
    }

    private static final Reading OLD = process("app", "aaaa01", 0, 10, 1, Phase.DEAD);
    private static final Reading LIVE = process("app", "bbbb02", 1, 11, 2, Phase.RUNNING);
    private static final Reading NEW = process("app", "cccc03", 0, 12, 3, Phase.DEAD);
    private static final Reading OTHER = process("other", "dddd04", 0, 13, 4, Phase.STOPPED);

    private static Target resolve(String name, Reading... readings) {
        return Target.resolve(new SavedSource(Path.of("saved"), new Capture(List.of(readings), List.of())), name);
    }

    @Test
    void aNameMeansTheLiveRunOrElseTheNewest() {
        assertThat(resolve("app", OLD, LIVE, NEW, OTHER).job().id()).isEqualTo("bbbb02");
        assertThat(resolve("app", NEW, OLD, OTHER).job().id()).isEqualTo("cccc03");
        assertThat(resolve("", OLD, OTHER).job().name()).isEqualTo("other");
        assertThat(resolve("aaaa", OLD, LIVE).job().id()).isEqualTo("aaaa01");
    }

    @Test
    void aRankIsNamedByItsNumberOrItsPid() {
        for (String name : List.of("app:1", ":1", "11", " 11 ", "bbbb02:1"))
            assertThat(resolve(name, OLD, LIVE).name()).isEqualTo("app:1");
    }

    @Test
    void aWrongNameIsToldWhatThereIs() {
        Map.of(
                        "",
                        "several jobs",
                        "ap",
                        "The jobs are: app (id bbbb02), other",
                        "app:3",
                        "ranks are 0-2",
                        "app:x",
                        "no rank 'x'",
                        "app:0",
                        "no state file",
                        "99",
                        "no Floe process 99")
                .forEach((name, message) -> assertThatThrownBy(() -> resolve(name, LIVE, OTHER))
                        .isInstanceOf(FloeException.class)
                        .hasMessageContaining(message));
    }

    @Test
    void aCaptureCrossesHostsWhole() throws IOException {
        String line = CaptureLine.encode(new Capture(List.of(OTHER), List.of(new Gap("", "/f/x", "damaged"))));
        Capture carried = CaptureLine.decode("a login banner without a line end" + line + "\r", "b");
        assertThat(carried.readings()).containsExactly(new Reading(OTHER.image(), Phase.STOPPED, 9, "/f/13", "b"));
        assertThat(carried.gaps()).containsExactly(new Gap("b", "/f/x", "damaged"));
        for (int length = 0; length < line.length() - 4; length++) {
            String cut = line.substring(0, length);
            assertThatThrownBy(() -> CaptureLine.decode(cut, "b")).isInstanceOf(IOException.class);
        }
    }

    @Test
    void hostsThatShareAFolderGiveEachProcessOnce() {
        Capture own = new Capture(List.of(LIVE), List.of());
        Capture foreign =
                new Capture(List.of(new Reading(LIVE.image(), Phase.UNKNOWN, 9, LIVE.path(), "b")), List.of());
        assertThat(Capture.merge(List.of(foreign, own, foreign)).readings()).containsExactly(LIVE);
    }

    private static Reading started(Reading reading, Writer writer, String launchers, String step) {
        return new ProcessState(reading)
                .withRow(row -> row.with(ProcessSchema.WRITER, writer)
                        .with(ProcessSchema.LAUNCHERS, launchers)
                        .with(ProcessSchema.BATCH_JOB, "700")
                        .with(ProcessSchema.BATCH_STEP, step))
                .reading();
    }

    @Test
    void aJobWithStateFilesComesBeforeOneWithout() {
        Reading unwatched = started(OTHER, Writer.TOOLS, "mpirun-5 java-4", "");
        assertThat(resolve("", OLD, unwatched).job().name()).isEqualTo("app");
        assertThat(resolve("5", LIVE, unwatched).job().name()).isEqualTo("other");
        Reading watched = started(LIVE, Writer.MONITOR, "mpirun-5 java-4", "");
        for (String name : List.of("4", "5", "mpirun-5", "700", "5:1"))
            assertThat(resolve(name, watched, unwatched).job().name()).isEqualTo("app");
    }

    @Test
    void aSlurmJobWithSeveralStepsNeedsTheStep() {
        Reading first = started(LIVE, Writer.MONITOR, "", "0");
        Reading second = started(OTHER, Writer.MONITOR, "", "1");
        assertThatThrownBy(() -> resolve("700", first, second)).hasMessageContainingAll("step 700.0", "step 700.1");
        assertThat(resolve("700.1", first, second).name()).isEqualTo("other");
        assertThat(resolve("700.0:1", first, second).name()).isEqualTo("app:1");
    }

    @Test
    void twoNamesOfAHostGiveEachProcessOnceWhateverTheFolderIsCalled() {
        Capture other = new Capture(List.of(new Reading(LIVE.image(), Phase.RUNNING, 9, "/link/11", "b")), List.of());
        assertThat(Capture.merge(List.of(new Capture(List.of(LIVE), List.of()), other))
                        .readings())
                .hasSize(1);
    }
}
