package dev.floe.cli.recording;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.recordings.event.Event;
import dev.floe.recordings.event.EventSource;
import dev.floe.recordings.event.SavedEvent;
import dev.floe.recordings.report.MergedJob;
import dev.floe.recordings.report.Report;
import dev.floe.recordings.report.Reports;
import dev.floe.testing.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page of a report, in a real browser. */
class ReportPageIT {
    private static final String CANVAS = "#timeline-canvas";
    private static final String STATUS = "#timeline-status";
    private static final String DETAIL = "#timeline-detail";
    private static final String MARKUP = "</script><img src=x onerror=document.title=1>&amp;\"";
    private static final int FIRST_ROW = 33;
    private static final int CONTROL = 2;
    private static final long MILLI = 1_000_000;

    @TempDir
    static Path folder;

    private static Browser browser;

    @BeforeAll
    static void start() {
        browser = new Browser(folder.resolve("browser"));
    }

    @AfterAll
    static void stop() {
        browser.close();
    }

    /** One process that waits in the first half of every 100 ms, and whose every name is markup. */
    private record Waits(int count) implements EventSource {
        @Override
        public String name() {
            return MARKUP;
        }

        @Override
        public Origin origin() {
            return Origin.RECORDING;
        }

        @Override
        public void read(Consumer<Event> action, DoubleConsumer progress) {
            action.accept(event("Identity", 0, 0, Map.of("job", MARKUP, "host", MARKUP, "size", 2L)));
            for (long i = 0; i < count; i++)
                action.accept(event(
                        "Wait",
                        100 * i,
                        100 * i + 50,
                        Map.of("operation", MARKUP + i, "peer", 1L, "step", "unmatched")));
            for (long i = 0; i < 3; i++)
                action.accept(
                        event("PoolStatistics", 100 * i, 100 * i, Map.of("name", MARKUP, "inUse", i, "peak", 2L)));
        }

        private static Event event(String type, long from, long to, Map<String, Object> fields) {
            return new SavedEvent("dev.floe." + type, (1 + from) * MILLI, (1 + to) * MILLI, MARKUP, 0, MARKUP, fields);
        }
    }

    private static void open(int waits) throws IOException {
        Report report = Reports.of(MergedJob.read(List.of(new Waits(waits)), _ -> {}), Reports.MAX_WAITS);
        browser.open(Files.writeString(folder.resolve(waits + ".html"), ReportPage.of(report, 10)));
    }

    private static int waitsInView() {
        return Integer.parseInt(browser.text(STATUS).replaceFirst(".*: (\\d+) of .*", "$1"));
    }

    /** How many separate bars the first row of the canvas shows. */
    private static int barsDrawn() {
        return browser.evaluate("""
                (canvas => canvas.getContext('2d').getImageData(0, %d, canvas.width, 1).data)(document.querySelector('%s'))
                    .reduce((blue, _, i, rgba) => i %% 4 ? blue : blue + (rgba[i + 2] - rgba[i] > 60 && rgba[i + 3] > 200 ? '#' : ' '), '')
                    .split(' ').filter(bar => bar).length
                """.formatted(FIRST_ROW, CANVAS)).asInt();
    }

    @Test
    void everyWaitIsDrawnAndCanBeZoomedInto() throws IOException {
        open(100);
        assertThat(browser.text(STATUS)).endsWith(": 100 of 100 waits");
        assertThat(barsDrawn()).isEqualTo(100);

        browser.drag(CANVAS, 0.5, 0.6, FIRST_ROW, 1);
        int selected = waitsInView();
        assertThat(selected).isBetween(10, 12);
        assertThat(barsDrawn()).isBetween(selected - 1, selected);
        browser.press("-");
        assertThat(waitsInView()).isBetween(20, 23);
        browser.mouse("mouseWheel", CANVAS, 0.5, FIRST_ROW, Map.of("deltaX", 0, "deltaY", -200, "modifiers", CONTROL));
        Await.until("the wheel has zoomed in", () -> waitsInView() < 10);

        browser.drag("#timeline button[value=\"0\"]", 0.5, 0.5, 5, 1);
        assertThat(waitsInView()).isEqualTo(100);
    }

    @Test
    void aWaitTellsItsCauseAndNamesStayText() throws IOException {
        open(3);
        browser.mouse("mouseMoved", CANVAS, 0.5, FIRST_ROW, Map.of());
        Await.until("the wait is described", () -> browser.text(DETAIL).startsWith("rank 0 waited 50 ms for rank 1"));
        assertThat(browser.text(DETAIL)).contains("at 100 ms: " + MARKUP + "1, called at " + MARKUP);
        browser.drag(CANVAS, 0.5, 0.5, FIRST_ROW, 2);
        assertThat(browser.text(STATUS)).matches("8\\d ms to 16\\d ms: 1 of 3 waits");

        assertThat(browser.text("h1")).startsWith("Job " + MARKUP + ": 2 ranks");
        assertThat(browser.text("#summary li")).contains("for rank 1 in " + MARKUP);
        assertThat(browser.text("figure:has(polyline.solid)")).contains(MARKUP + ": in use");
        assertThat(browser.evaluate("document.querySelectorAll('img, [src], [href]').length")
                        .asInt(-1))
                .isZero();
    }

    @Test
    void thePageSaysWhenItHoldsOnlyTheLongestWaits() throws IOException {
        open(Reports.MAX_WAITS + 7);
        assertThat(waitsInView()).isEqualTo(Reports.MAX_WAITS);
        assertThat(browser.text(".caption")).startsWith("Only the longest 100000 of 100007 waits are drawn.");
    }

    @Test
    void storedRecordingsOfBothKindsShowAllTheirWaits() {
        for (Path stored : List.of(LogCopy.STORED, LogCopy.STORED.resolveSibling("recording"))) {
            Path page = folder.resolve(stored.getFileName() + ".html");
            assertThat(Cli.call("report", stored.toString(), "--html", page.toString())
                            .status())
                    .isZero();
            JsonNode report = Cli.json(Cli.call("report", "--json", stored.toString()));
            browser.open(page);
            assertThat(waitsInView())
                    .isGreaterThan(10)
                    .isEqualTo(report.get("causes")
                            .valueStream()
                            .mapToInt(cause -> cause.get("waits").asInt())
                            .sum());
            assertThat(browser.text("#summary li span"))
                    .isEqualTo(report.at("/summary/findings/0/text").asText());
        }
    }
}
