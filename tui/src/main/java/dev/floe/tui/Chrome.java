package dev.floe.tui;

import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Verdict;
import dev.floe.probes.model.Omission;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Rates;
import dev.floe.tui.draw.Ink;
import dev.floe.tui.draw.Line;
import dev.floe.tui.view.Show;
import dev.floe.tui.view.Tab;
import dev.floe.tui.view.Watched;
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
        if (place.hasJob()) problems.addAll(omissions(place));
        int shown = place.isInteractive() ? Math.min(MAX_PROBLEMS, problems.size()) : problems.size();
        for (int i = 0; i < shown; i++) {
            String more =
                    i == shown - 1 && problems.size() > shown ? " and " + (problems.size() - shown) + " more " : "";
            lines.add(strip(problems.get(i), more, Ink.NOTICE, width));
        }
        return lines;
    }

    private static Line header(Navigation place, String modes, int width) {
        Line left = Line.of(" floe top ", Ink.BAR_TITLE);
        Line right = Line.of(modes + " ", Ink.BAR);
        if (!place.hasJob()) return left.plus("› jobs", Ink.BAR).spread(right, width, Ink.BAR);
        Watched watched = place.watched();
        Line name = Line.of(watched.job().name(), Ink.BAR_TITLE);
        left = left.plus("› ", Ink.BAR).plus(name.fit(Math.min(name.width(), width / 4)));
        if (place.rank().isPresent())
            left = left.plus(" › ", Ink.BAR).plus("rank " + place.rank().getAsInt(), Ink.BAR_TITLE);
        left = left.plus("  ", Ink.BAR).plus(badge(watched));
        Rates rates = watched.trend().rates();
        String figures = "  " + Text.count(watched.job().size(), "rank");
        if (place.isLive() && !watched.ended() && !watched.job().isUnwatched()) {
            figures += "  " + Show.count(rates.messagesSent()) + " msg/s  " + Show.byteRate(rates.bytesSent());
        }
        if (left.width() + figures.length() + right.width() < width) left = left.plus(figures, Ink.BAR);
        return left.spread(right, width, Ink.BAR);
    }

    private static Line badge(Watched watched) {
        if (watched.ended()) return Line.of(" ended ", Ink.NOTICE);
        if (watched.diagnosis().isBlind()) return Line.of(" not watched ", Ink.NOTICE);
        Verdict verdict = watched.diagnosis().verdict();
        Ink ink = switch (verdict) {
            case HEALTHY -> Ink.CALM;
            case WAITING -> Ink.NOTICE;
            case PEER_FROZEN -> Ink.ICE;
            case DEADLOCK, PEER_STOPPED, PEER_DEAD -> Ink.ALARM;
        };
        return Line.of(" " + verdict.label() + " ", ink);
    }

    private static Line tabs(Tab current, int width) {
        Line line = Line.EMPTY;
        for (String space : List.of(" ", "")) {
            line = Line.EMPTY;
            for (Tab tab : Tab.values()) {
                Line label = Line.of(space + tab.key() + space, Ink.TITLE).plus(tab.title() + space);
                line = line.plus(tab == current ? label.inked(Ink.SELECTED) : label)
                        .plus(" ");
            }
            if (line.width() <= width) return line;
        }
        return Line.of(" " + current.key() + " " + current.title() + " ", Ink.SELECTED)
                .plus("  Tab shows the next view", Ink.DIM);
    }

    private static Optional<Line> banner(Navigation place, boolean mayAct, int width) {
        Watched watched = place.watched();
        if (watched.ended()) {
            return Optional.of(strip(
                    "The job has left no state file, so it has ended. This is its last reading.",
                    "",
                    Ink.NOTICE,
                    width));
        }
        List<ProcessState> frozen = watched.job().processes().stream()
                .filter(process -> process.phase() == Phase.FROZEN)
                .toList();
        if (!frozen.isEmpty()) {
            String who = Text.ranks(frozen.stream().map(ProcessState::rank).toList());
            String keys = !place.isInteractive() ? "" : mayAct ? " f fault  d debug  r resume " : " f fault ";
            return Optional.of(strip("FROZEN " + who + ": " + frozen.getFirst().activity(), keys, Ink.ICE, width));
        }
        return watched.diagnosis().findings().stream()
                .filter(finding -> finding.verdict().isProblem() && place.isInteractive())
                .findFirst()
                .map(finding -> strip(finding.summary(), " w why ", Ink.ALARM, width));
    }

    private static List<String> omissions(Navigation place) {
        List<String> notes = new ArrayList<>();
        for (ProcessState process : place.processes()) {
            for (Omission omission : process.omissions()) {
                if (omission.leftOut() > 0) notes.add("rank " + process.rank() + ": " + omission.describe());
            }
        }
        return notes;
    }

    private static Line strip(String text, String right, Ink ink, int width) {
        return Line.of(" " + text, ink).fit(width - right.length(), ink).plus(right, ink);
    }

    /** As many of the keys as fit. */
    static Line hints(List<String> hints, int width) {
        Line line = Line.EMPTY;
        for (String hint : hints) {
            int space = hint.indexOf(' ');
            Line longer = line.plus(hint.substring(0, space), Ink.TITLE).plus(hint.substring(space) + "  ");
            if (longer.width() <= width) line = longer;
        }
        return line;
    }
}
