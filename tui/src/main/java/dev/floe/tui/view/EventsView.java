package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.recordings.capture.LiveEvents;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;

/** The ranks' JFR events, the newest first. */
final class EventsView extends ListView<LiveEvents.Line> {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss.SSS").withZone(ZoneId.systemDefault());

    EventsView(Navigation place) {
        super(place, event -> event, LiveEvents.Line::rank);
    }

    @Override
    String title() {
        return "Events, the newest first";
    }

    @Override
    void addColumns(Columns<LiveEvents.Line> columns) {
        columns.text("TIME", EventsView::time, TextStyle.DIM);
        columns.id("RANK", LiveEvents.Line::rank, "-");
        columns.text("EVENT", LiveEvents.Line::name, TextStyle.ACCENT);
        columns.number("TOOK", LiveEvents.Line::nanos, nanos -> nanos == 0 ? "" : Text.duration((long) nanos));
        columns.text("DETAILS", LiveEvents.Line::details);
    }

    private static String time(LiveEvents.Line event) {
        return TIME.format(Instant.ofEpochMilli(event.at()));
    }

    @Override
    List<LiveEvents.Line> rows() {
        int only = place.rank().orElse(-1);
        return place.events().reversed().stream()
                .filter(event -> only < 0 || event.rank() == only)
                .toList();
    }

    @Override
    String nothing() {
        if (!place.isLive()) return "The snapshot holds no events, since no rank was recording.";
        if (place.processes().stream().anyMatch(process -> process.reading().isRemote())) {
            return "Events are shown only on the ranks' own host, without --hosts.";
        }
        return place.processes().stream().anyMatch(LiveEvents::isRecording)
                ? "Recording. Events come about a second late, and a job that runs smoothly has few."
                : "No rank is recording. Press e to record until top ends, or start the job with --record DIR.";
    }

    @Override
    String name(LiveEvents.Line event) {
        return event.name() + " in rank " + event.rank() + " at " + time(event);
    }

    @Override
    void detail(LiveEvents.Line event, TextPane pane) {
        pane.fact("took", event.nanos() == 0 ? "no time: it marks a moment" : Text.duration(event.nanos()));
        pane.text(event.details().replace("  ", "\n"), TextStyle.PLAIN);
    }

    @Override
    public boolean press(String key) {
        if (!key.equals("e")) return super.press(key);
        place.actions.recordEvents(place.watched().job().id(), place.processes());
        return true;
    }

    @Override
    public List<String> hints() {
        return place.isLive() ? List.of("e record", "/ filter", "s sort", "Home follow") : super.hints();
    }
}
