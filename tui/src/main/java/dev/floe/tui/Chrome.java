package dev.floe.tui;

import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Verdict;
import dev.floe.probes.model.MissingRows;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Rates;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import dev.floe.tui.view.Formats;
import dev.floe.tui.view.LatestJob;
import dev.floe.tui.view.Tab;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What surrounds a view: the header, the tabs, the banners and the keys. */
final class Chrome {
    private static final int MAX_PROBLEMS = 2;

    private Chrome() {}

    /** Gives the lines above a view, with the given modes at the right of the first. */
    static List<Line> above(Navigation place, String modes, boolean mayAct, int width) {
        List<Line> lines = new ArrayList<>(List.of(header(place, modes, width)));
        if (place.hasJob() && place.isInteractive()) lines.add(tabs(place.tab(), width));
        if (place.hasJob()) banner(place, mayAct, width).ifPresent(lines::add);
        List<String> problems = new ArrayList<>(place.sample().problems());
        if (place.hasJob()) problems.addAll(missingRows(place));
        int shown = place.isInteractive() ? Math.min(MAX_PROBLEMS, problems.size()) : problems.size();
        for (int i = 0; i < shown; i++) {
            String more =
                    i == shown - 1 && problems.size() > shown ? " and " + (problems.size() - shown) + " more " : "";
            lines.add(strip(problems.get(i), more, TextStyle.NOTICE, width));
        }
        return lines;
    }

    private static Line header(Navigation place, String modes, int width) {
        Line left = Line.of(" floe top ", TextStyle.BAR_TITLE);
        Line right = Line.of(modes + " ", TextStyle.BAR);
        if (!place.hasJob()) return left.plus("› jobs", TextStyle.BAR).spread(right, width, TextStyle.BAR);
        LatestJob watched = place.watched();
        Line name = Line.of(watched.job().name(), TextStyle.BAR_TITLE);
        left = left.plus("› ", TextStyle.BAR).plus(name.fit(Math.min(name.width(), width / 4)));
        if (place.rank().isPresent())
            left = left.plus(" › ", TextStyle.BAR).plus("rank " + place.rank().getAsInt(), TextStyle.BAR_TITLE);
        left = left.plus("  ", TextStyle.BAR).plus(badge(watched));
        Rates rates = watched.trend().rates();
        String figures = "  " + Text.count(watched.job().size(), "rank");
        if (place.isLive() && !watched.ended() && !watched.job().isUnwatched()) {
            figures += "  " + Formats.count(rates.messagesSent()) + " msg/s  " + Formats.byteRate(rates.bytesSent());
        }
        if (left.width() + figures.length() + right.width() < width) left = left.plus(figures, TextStyle.BAR);
        return left.spread(right, width, TextStyle.BAR);
    }

    private static Line badge(LatestJob watched) {
        if (watched.ended()) return Line.of(" ended ", TextStyle.NOTICE);
        if (watched.diagnosis().isBlind()) return Line.of(" not watched ", TextStyle.NOTICE);
        Verdict verdict = watched.diagnosis().verdict();
        TextStyle style = switch (verdict) {
            case HEALTHY -> TextStyle.CALM;
            case WAITING -> TextStyle.NOTICE;
            case PEER_FROZEN -> TextStyle.ICE;
            case DEADLOCK, PEER_STOPPED, PEER_DEAD -> TextStyle.ALARM;
        };
        return Line.of(" " + verdict.label() + " ", style);
    }

    private static Line tabs(Tab current, int width) {
        Line line = Line.EMPTY;
        for (String space : List.of(" ", "")) {
            line = Line.EMPTY;
            for (Tab tab : Tab.values()) {
                Line label = Line.of(space + tab.key() + space, TextStyle.TITLE).plus(tab.title() + space);
                line = line.plus(tab == current ? label.styled(TextStyle.SELECTED) : label)
                        .plus(" ");
            }
            if (line.width() <= width) return line;
        }
        return Line.of(" " + current.key() + " " + current.title() + " ", TextStyle.SELECTED)
                .plus("  Tab shows the next view", TextStyle.DIM);
    }

    private static Optional<Line> banner(Navigation place, boolean mayAct, int width) {
        LatestJob watched = place.watched();
        if (watched.ended()) {
            return Optional.of(strip(
                    "The job has left no state file, so it has ended. This is its last reading.",
                    "",
                    TextStyle.NOTICE,
                    width));
        }
        List<ProcessState> frozen = watched.job().processes().stream()
                .filter(process -> process.phase() == Phase.FROZEN)
                .toList();
        if (!frozen.isEmpty()) {
            String who = Text.ranks(frozen.stream().map(ProcessState::rank).toList());
            String keys = !place.isInteractive() ? "" : mayAct ? " f fault  d debug  r resume " : " f fault ";
            return Optional.of(
                    strip("FROZEN " + who + ": " + frozen.getFirst().activity(), keys, TextStyle.ICE, width));
        }
        return watched.diagnosis().findings().stream()
                .filter(finding -> finding.verdict().isProblem() && place.isInteractive())
                .findFirst()
                .map(finding -> strip(finding.summary(), " w why ", TextStyle.ALARM, width));
    }

    private static List<String> missingRows(Navigation place) {
        List<String> notes = new ArrayList<>();
        for (ProcessState process : place.processes()) {
            for (MissingRows missing : process.missingRows()) {
                if (missing.leftOut() > 0) notes.add("rank " + process.rank() + ": " + missing.describe());
            }
        }
        return notes;
    }

    private static Line strip(String text, String right, TextStyle style, int width) {
        return Line.of(" " + text, style).fit(width - right.length(), style).plus(right, style);
    }

    /** As many of the keys as fit. */
    static Line hints(List<String> hints, int width) {
        Line line = Line.EMPTY;
        for (String hint : hints) {
            int space = hint.indexOf(' ');
            Line longer = line.plus(hint.substring(0, space), TextStyle.TITLE).plus(hint.substring(space) + "  ");
            if (longer.width() <= width) line = longer;
        }
        return line;
    }
}
