package dev.floe.engine.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Request;
import dev.floe.testing.Child;
import dev.floe.testing.GeneratedPage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import jdk.jfr.EventType;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventsTest {
    @TempDir
    Path folder;

    static final class Program {
        public static void main(String[] arguments) {
            try (Job job = Floe.join()) {
                Floe.set("protocol_eager_limit", "1k");
                for (int bytes : new int[] {8, 4096}) {
                    Request receive = job.ireceive(0, 1, job.allocate(bytes));
                    job.send(0, 1, job.allocate(bytes));
                    receive.await();
                }
                job.ireceive(0, 2, job.allocate(8)).test(Duration.ofMillis(30));
                job.send(0, 2, job.allocate(8));
                job.barrier();
            }
        }
    }

    private Child.Result run(String option) {
        List<String> command = Child.java(Program.class);
        command.add(1, option);
        Child.Result result =
                Child.run(Map.of("FLOE_DIR", folder.resolve("state").toString()), command);
        assertThat(result.status()).as(result.err()).isZero();
        return result;
    }

    @Test
    void noEventClassIsLoadedWithoutARecording() {
        assertThat(run("-Xlog:class+load").out())
                .contains(" dev.floe.engine.event.Events ")
                .doesNotContain(" jdk.jfr.Event ")
                .doesNotContain(EventTypes.ALL.stream()
                        .map(type -> " " + type.getName() + " ")
                        .toList());
    }

    @Test
    void aPlainRecordingHasTheDefaultProfilesEvents() throws IOException {
        Path file = folder.resolve("plain.jfr");
        run("-XX:StartFlightRecording:filename=" + file);
        assertThat(RecordingFile.readAllEvents(file))
                .extracting(event -> event.getEventType().getName())
                .contains(
                        "dev.floe.Identity",
                        "dev.floe.Component",
                        "dev.floe.VariableChange",
                        "dev.floe.Connect",
                        "dev.floe.ProtocolChoice",
                        "dev.floe.SendSample",
                        "dev.floe.ReceiveSample",
                        "dev.floe.Wait",
                        "dev.floe.Traffic",
                        "dev.floe.PoolGrowth",
                        "dev.floe.PoolStatistics")
                .doesNotContain("dev.floe.Send", "dev.floe.Collective");
    }

    @Test
    void theDefaultProfileSaysWhatTheAnnotationsSay() throws IOException {
        Map<String, String> settings = Profile.DEFAULT.settings();
        for (EventType type : types()) {
            assertThat(settings).containsKey(type.getName() + "#enabled");
            type.getSettingDescriptors()
                    .forEach(setting -> assertThat(settings.getOrDefault(
                                    type.getName() + "#" + setting.getName(), setting.getDefaultValue()))
                            .as("%s#%s", type.getName(), setting.getName())
                            .isEqualTo(setting.getDefaultValue()));
        }
    }

    @Test
    void oneMessageOfEachIntervalIsSampled() {
        long from = Events.SAMPLE_INTERVAL;
        assertThat(LongStream.range(from, 101 * from)
                        .filter(Events::isSample)
                        .map(sequence -> sequence / from)
                        .toArray())
                .containsExactly(LongStream.rangeClosed(1, 100).toArray());
    }

    @Test
    void theReferenceSaysWhatTheCodeDeclares() throws IOException {
        StringBuilder page = new StringBuilder("""
                # All events

                [Recordings](../recordings.md) explains how to take and read them. Each event also has JFR's own start time,
                duration and thread.

                This page is generated from the event classes and the profiles, by `EventsTest` with `FLOE_UPDATE_DOCS=1`.
                """);
        for (EventType type : types()) {
            page.append("\n## `%s`\n\n%s. In `default`: %s. In `trace`: %s.\n\n| Field | Meaning |\n|---|---|\n"
                    .formatted(
                            type.getName(),
                            type.getDescription(),
                            settings(type, Profile.DEFAULT),
                            settings(type, Profile.TRACE)));
            for (ValueDescriptor field : type.getFields()) {
                if (Set.of("startTime", "duration", "eventThread", "stackTrace").contains(field.getName())) continue;
                String more = field.getDescription() == null ? "" : ". " + field.getDescription();
                page.append("| `%s` | %s%s |\n".formatted(field.getName(), field.getLabel(), more));
            }
        }
        GeneratedPage.assertCurrent("events.md", page.toString());
    }

    private static List<EventType> types() {
        return EventTypes.ALL.stream().map(EventType::getEventType).toList();
    }

    private static String settings(EventType type, Profile profile) throws IOException {
        Map<String, String> all = profile.settings();
        if (!"true".equals(all.get(type.getName() + "#enabled"))) return "off";
        StringJoiner words = new StringJoiner(", ").add("on");
        for (String setting : List.of("threshold", "throttle", "period")) {
            String value = all.getOrDefault(type.getName() + "#" + setting, "off");
            if (!value.equals("off")) words.add(setting + " " + value);
        }
        return words.toString();
    }
}
