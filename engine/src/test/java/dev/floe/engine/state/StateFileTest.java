package dev.floe.engine.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.ErrorSchema;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.TextColumn;
import dev.floe.engine.schema.Writer;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFileTest {
    private enum Colour {
        DARK_RED,
        BLUE
    }

    @TempDir
    Path folder;

    private static TableImage onDisk(TableSchema table) {
        return StateReader.read(StateFile.current().path()).table(table);
    }

    @Test
    void rowsReadBackAndAFullTableCountsWhatItLeftOut() {
        TableSchema schema = new TableSchema("test-full");
        NumberColumn number = schema.number("number", Writer.ENGINE);
        schema.number("notTheEngines", Writer.MONITOR);
        TextColumn text = schema.text("text", 16, Writer.ENGINE);
        ChoiceColumn<Colour> colour = schema.choice("colour", Colour.class, Writer.ENGINE);
        Table table = new Table(schema, 2);
        long[] rows = new long[5];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = table.begin();
            number.set(rows[i], -i);
            text.set(rows[i], i == 0 ? "short" : "a" + "é".repeat(20));
            colour.set(rows[i], Colour.values()[i % 2]);
            Table.publish(rows[i]);
        }
        assertThat(onDisk(schema).rows().stream().map(RowImage::values))
                .containsExactly(
                        Map.of("number", 0L, "text", "short", "colour", "dark-red"),
                        Map.of("number", -1L, "text", "aééééé...", "colour", "blue"));
        assertThat(onDisk(schema).leftOut()).isEqualTo(3);
        table.free(rows[0]);
        table.free(rows[4]);
        assertThat(onDisk(schema).rows()).hasSize(1);
        assertThat(onDisk(schema).leftOut()).isEqualTo(2);
    }

    @Test
    void aRowThatItsWriterNeverFinishedIsSkipped() {
        TableSchema schema = new TableSchema("test-torn");
        Table table = new Table(schema, 2);
        Table.publish(table.begin());
        table.begin();
        assertThat(onDisk(schema).rows()).hasSize(1);
        assertThat(onDisk(schema).torn()).isEqualTo(1);
    }

    @Test
    void readersNeverSeeHalfARow() throws InterruptedException {
        TableSchema schema = new TableSchema("test-race");
        NumberColumn first = schema.number("first", Writer.ENGINE);
        schema.text("gap", 256, Writer.ENGINE);
        NumberColumn last = schema.number("last", Writer.ENGINE);
        Table table = new Table(schema, 1);
        long row = table.begin();
        AtomicBoolean stop = new AtomicBoolean();
        Thread writer = Thread.ofPlatform().start(() -> {
            for (long value = 0; !stop.get(); value++) {
                Table.edit(row);
                first.set(row, value);
                last.set(row, value);
                Table.publish(row);
                for (int i = 0; i < value % 8; i++) Thread.onSpinWait();
            }
        });
        try {
            for (int seen = 0; seen < 3000; ) {
                for (RowImage image : table.read().rows()) {
                    assertThat(image.number(last)).isEqualTo(image.number(first));
                    seen++;
                }
            }
        } finally {
            stop.set(true);
            writer.join();
        }
    }

    @Test
    void foreignShortAndNewerFilesAreRefusedInWords() throws IOException {
        byte[] sound = Files.readAllBytes(StateFile.current().path());
        assertRefused(new byte[0], "not a Floe state file");
        assertRefused(new byte[8192], "not a Floe state file");
        assertRefused(Arrays.copyOf(sound, 6000), "damaged or cut short");
        sound[Layout.VERSION_OFFSET] = 2;
        assertRefused(sound, "has format 2");
    }

    private void assertRefused(byte[] bytes, String words) throws IOException {
        Path file = Files.write(folder.resolve("x.state"), bytes);
        assertThatThrownBy(() -> StateReader.read(file))
                .isInstanceOf(FloeException.class)
                .hasMessageContaining(words);
    }

    @Test
    void aReusedPidIsAnotherProcess() {
        ProcessIdentity self = ProcessIdentity.self();
        assertThat(self.liveness()).isEqualTo(ProcessIdentity.Liveness.RUNNING);
        assertThat(new ProcessIdentity(self.pid(), self.startTicks() - 1, self.bootId(), self.pidNamespace())
                        .liveness())
                .isEqualTo(ProcessIdentity.Liveness.DEAD);
    }

    @Test
    void theFileGoesOnlyWhenItsProcessEndsWellAndOldOnesArePruned() {
        Map<String, String> environment = Map.of("FLOE_DIR", folder.toString());
        assertThat(Child.run(environment, Child.java(Ending.class, "well")).out())
                .isEqualTo("1 file after two closes\n");
        assertThat(folder).isEmptyDirectory();
        Child.run(environment, Child.java(Ending.class, "unclosed"));
        Child.run(environment, Child.java(Ending.class, "thrown"));
        List<Path> kept = FloeDirectory.stateFiles(folder);
        assertThat(kept).hasSize(2);
        for (Path file : kept) {
            assertThat(StateReader.read(file).table(QueueSchema.TABLE).rows().stream()
                            .map(row -> row.number(QueueSchema.TAG)))
                    .containsExactly(7L);
        }
        Child.run(
                Map.of("FLOE_DIR", folder.toString(), "FLOE_MCA_state_keep_count", "1"),
                Child.java(Ending.class, "well"));
        assertThat(FloeDirectory.stateFiles(folder)).hasSize(1);
    }

    @Test
    void theAgeOfALeftoverCountsFromItsProcessesEnd() {
        Map<String, String> environment = Map.of("FLOE_DIR", folder.toString(), "FLOE_MCA_state_keep_time", "1s");
        long threeDaysAgo = System.currentTimeMillis() - Duration.ofDays(3).toMillis();
        File file;
        try (Child child = Child.start(environment, Child.java(Lasting.class))) {
            child.awaitOutput("rank 0");
            file = FloeDirectory.stateFiles(folder).getFirst().toFile();
            assertThat(file.setLastModified(threeDaysAgo)).isTrue();
            Await.until("the process has shown that it lives", () -> file.lastModified() > threeDaysAgo);
        }
        StaleFiles.prune(folder, Duration.ofDays(1), 10);
        assertThat(file).exists();
        assertThat(file.setLastModified(threeDaysAgo)).isTrue();
        StaleFiles.prune(folder, Duration.ofDays(1), 10);
        assertThat(file).doesNotExist();
    }

    @Test
    void aProcessKnowsItselfWhenThereIsRoomForATableButNotForItsRow() {
        Needs.root();
        List<String> command = new ArrayList<>(List.of(Needs.program("unshare").toString(), "--mount", "sh", "-c"));
        command.addAll(List.of("mount -t tmpfs -o size=8k,mode=700 tmpfs \"$FLOE_DIR\" && exec \"$@\"", "sh"));
        command.addAll(Child.java(Lasting.class));
        Child.Result result = Child.run(Map.of("FLOE_DIR", folder.toString()), command);
        assertThat(result.out()).as(result.err()).isEqualTo("rank 0\n");
        assertThat(result.err()).contains("is full");
    }

    @Test
    void repeatedErrorsCollapse() {
        for (int tag = 0; tag < 3; tag++) ErrorLog.record("test-repeat", 2, "tag " + tag + " failed");
        assertThat(onDisk(ErrorSchema.TABLE).rows())
                .filteredOn(row -> row.text(ErrorSchema.KIND).equals("test-repeat"))
                .singleElement()
                .satisfies(row -> {
                    assertThat(row.number(ErrorSchema.COUNT)).isEqualTo(3);
                    assertThat(row.number(ErrorSchema.LAST_AT))
                            .isGreaterThanOrEqualTo(row.number(ErrorSchema.FIRST_AT));
                });
    }

    public static final class Lasting {
        public static void main(String[] arguments) throws IOException {
            System.out.println("rank " + ProcessRow.read().number(ProcessSchema.RANK));
            System.in.readAllBytes();
        }
    }

    public static final class Ending {
        public static void main(String[] arguments) {
            Floe.join().close();
            Job job = Floe.join();
            if (!arguments[0].equals("well")) job.ireceive(0, 7, job.allocate(8));
            if (arguments[0].equals("unclosed")) return;
            try (job) {
                if (arguments[0].equals("thrown")) throw new IllegalStateException("on purpose");
            }
            job.close();
            System.out.println(FloeDirectory.stateFiles(FloeDirectory.path()).size() + " file after two closes");
        }
    }
}
