package dev.floe.tui;

import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Verdict;
import dev.floe.probes.model.MissingRows;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Trend;
import dev.floe.tui.draw.Keys;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import dev.floe.tui.job.LatestJob;
import dev.floe.tui.view.Formats;
import dev.floe.tui.view.Navigation;
import dev.floe.tui.view.Tab;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What surrounds a view: the header, the tabs, the banners and the keys. */
final class Chrome {
    private static final int MAX_PROBLEMS = 2;

    private Chrome() {}

    /** Gives the lines above a view, with the given modes at the right of the first. */
    static List<Line> above(Navigation place, String modes, boolean mayAct, int width, Consumer<String> press) {
        List<Line> lines = new ArrayList<>(List.of(header(place, modes, width)));
        if (place.hasJob() && place.isInteractive()) lines.add(tabs(place.tab(), width, press));
        if (place.hasJob()) banner(place, mayAct, width, press).ifPresent(lines::add);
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
        Line left = Line.of(" floe top ", TextStyle.BAR_TITLE).onClick(place::leaveJob);
        Line right = Line.of(modes + " ", TextStyle.BAR);
        if (!place.hasJob()) return left.plus("› jobs", TextStyle.BAR).spread(right, width, TextStyle.BAR);
        LatestJob watched = place.watched();
        Line name = Line.of(watched.job().name(), TextStyle.BAR_TITLE).onClick(place::leaveRank);
        left = left.plus("› ", TextStyle.BAR).plus(name.fit(Math.min(name.width(), width / 4)));
        if (place.rank().isPresent())
            left = left.plus(" › ", TextStyle.BAR).plus("rank " + place.rank().getAsInt(), TextStyle.BAR_TITLE);
        left = left.plus("  ", TextStyle.BAR).plus(badge(watched));
        for (String figure : figures(place)) {
            if (left.width() + 2 + figure.length() + right.width() < width)
                left = left.plus("  " + figure, TextStyle.BAR);
        }
        return left.spread(right, width, TextStyle.BAR);
    }

    private static List<String> figures(Navigation place) {
        LatestJob watched = place.watched();
        Trend trend = watched.trend();
        List<String> figures = new ArrayList<>(List.of(Text.count(watched.job().size(), "rank")));
        if (!place.isLive() || watched.ended()) return figures;
        if (trend.latestLoad() >= 0) figures.add("CPU " + Formats.percent(trend.latestLoad()));
        if (!watched.job().isUnwatched()) {
            figures.add(Formats.count(trend.rates().messages()) + " msg/s");
            figures.add(Formats.byteRate(trend.rates().bytes()));
        }
        return figures;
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

    private static Line tabs(Tab current, int width, Consumer<String> press) {
        Line line = Line.EMPTY;
        for (String space : List.of(" ", "")) {
            line = Line.EMPTY;
            for (Tab tab : Tab.values()) {
                Line label = Line.of(space + tab.key() + space, TextStyle.TITLE)
                        .plus(tab.title() + space)
                        .onClick(() -> press.accept(tab.key()));
                line = line.plus(tab == current ? label.styled(TextStyle.SELECTED) : label)
                        .plus(" ");
            }
            if (line.width() <= width) return line;
        }
        return Line.of(" " + current.key() + " " + current.title() + " ", TextStyle.SELECTED)
                .plus("  Tab shows the next view", TextStyle.DIM)
                .onClick(() -> press.accept("Tab"));
    }

    private static Optional<Line> banner(Navigation place, boolean mayAct, int width, Consumer<String> press) {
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
            List<String> keys = !place.isInteractive()
                    ? List.of()
                    : mayAct ? List.of("f fault", "d debug", "r resume") : List.of("f fault");
            Line right = Line.of(" ").plus(Keys.hints(keys, width - 1, press)).styled(TextStyle.ICE);
            String text = " FROZEN " + who + ": " + frozen.getFirst().activity();
            return Optional.of(Line.of(text, TextStyle.ICE)
                    .fit(width - right.width(), TextStyle.ICE)
                    .plus(right));
        }
        return watched.diagnosis().findings().stream()
                .filter(finding -> finding.verdict().isProblem() && place.isInteractive())
                .findFirst()
                .map(finding -> strip(finding.summary(), " w why ", TextStyle.ALARM, width)
                        .onClick(() -> press.accept("w")));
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
}
