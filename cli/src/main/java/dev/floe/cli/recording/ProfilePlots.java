package dev.floe.cli.recording;

import static dev.floe.cli.recording.Plots.BASE;
import static dev.floe.cli.recording.Plots.LABELS;
import static dev.floe.cli.recording.Plots.MARGIN;
import static dev.floe.cli.recording.Plots.SMALL_HEIGHT;
import static dev.floe.cli.recording.Plots.SMALL_WIDTH;
import static dev.floe.cli.recording.Plots.TICKS;
import static dev.floe.cli.recording.Plots.TIMELINE_WIDTH;

import dev.floe.engine.text.Text;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Profile;
import dev.floe.recordings.report.Report;
import java.util.List;
import java.util.OptionalDouble;

/** The plots that only the page of an MPI job has. */
final class ProfilePlots {
    private static final double BAR_HEIGHT = 140;
    private static final double WIDEST_BAR = 60;
    private static final int RANK_LABELS = 24;

    private ProfilePlots() {}

    /** A bar for each rank, so that one slow rank of a thousand still shows. */
    static String ranks(Profile profile) {
        List<Profile.RankTime> ranks = profile.ranks();
        double width = Math.min(WIDEST_BAR, TIMELINE_WIDTH / ranks.size());
        double bar = width > 4 ? width - 2 : width;
        double base = LABELS + BAR_HEIGHT;
        long most = ranks.stream().mapToLong(Profile.RankTime::nanos).max().orElse(0);
        Svg svg = new Svg(TIMELINE_WIDTH + 2 * MARGIN, base + LABELS);
        List<String> legend = List.of("pause", "waiting for a rank", "main", "otherwise in MPI", "rest", "outside MPI");
        for (int i = 0; i < legend.size(); i += 2) {
            svg.box(legend.get(i), MARGIN + 70 * i, 2, 10, 10, 1, "");
            svg.text("start", MARGIN + 70 * i + 14, 11, legend.get(i + 1));
        }
        svg.text("end", MARGIN - 4, LABELS + 8, Text.duration(most));
        for (int i = 0; i < ranks.size(); i++) {
            Profile.RankTime rank = ranks.get(i);
            String tip = "rank " + rank.rank() + ": " + Phrases.percent(rank.mpiNanos(), rank.nanos()) + " in MPI, "
                    + Phrases.percent(rank.waitingNanos(), rank.nanos()) + " waiting";
            long[] tops = {rank.waitingNanos(), rank.mpiNanos(), rank.nanos()};
            double bottom = 0;
            for (int part = 0; part < tops.length; part++) {
                double top = BAR_HEIGHT * Phrases.share(tops[part], most);
                if (top - bottom < 0.5) continue;
                svg.box(legend.get(2 * part), MARGIN + width * i, base - top, bar, top - bottom, 1, tip);
                bottom = top;
            }
            if (i % Math.ceilDiv(ranks.size(), RANK_LABELS) == 0)
                svg.text("middle", MARGIN + width * (i + 0.5), base + 14, Integer.toString(rank.rank()));
        }
        return svg.toString();
    }

    /** A row for each rank, or for some neighbours, that is darker where they were more in MPI. */
    static String activity(Report report, Profile profile) {
        List<Profile.RankTime> ranks = profile.ranks();
        int step = Math.ceilDiv(ranks.size(), Plots.MAX_BLOCKS);
        int rows = Math.ceilDiv(ranks.size(), step);
        double height = Math.min(LABELS, 320.0 / rows);
        double width =
                TIMELINE_WIDTH * Phrases.share(profile.sliceNanos(), Math.max(profile.sliceNanos(), report.nanos()));
        Svg svg = new Svg(TIMELINE_WIDTH + 2 * MARGIN, height * rows + LABELS + 6);
        for (int row = 0; row < rows; row++) {
            List<Profile.RankTime> some = ranks.subList(row * step, Math.min(ranks.size(), (row + 1) * step));
            double y = 6 + height * row;
            if (row % (int) Math.ceil(14 / height) == 0)
                svg.text(
                        "end",
                        MARGIN - 6,
                        y + height / 2 + 4,
                        "rank " + some.getFirst().rank());
            for (int slice = 0; mean(some, slice).isPresent(); slice++) {
                double share = mean(some, slice).orElseThrow() / 100;
                svg.box(
                        "main",
                        MARGIN + width * slice,
                        y,
                        width,
                        height - 1,
                        0.05 + 0.9 * share,
                        Phrases.percent(share));
            }
        }
        for (int tick = 0; tick <= TICKS; tick++) {
            String time = tick == 0 ? "0" : Text.duration(report.nanos() * tick / TICKS);
            svg.text("middle", MARGIN + TIMELINE_WIDTH * tick / TICKS, height * rows + LABELS, time);
        }
        return svg.toString();
    }

    private static OptionalDouble mean(List<Profile.RankTime> ranks, int slice) {
        return ranks.stream()
                .map(Profile.RankTime::percentInMpi)
                .filter(percents -> slice < percents.size())
                .mapToInt(percents -> percents.get(slice))
                .average();
    }

    static String site(Report report, Profile.CallSite site) {
        double width = SMALL_WIDTH / report.size();
        double bar = width > 4 ? width - 1 : width;
        Svg svg = Plots.frame(Text.duration(site.maxNanos()));
        for (Profile.SiteTime time : site.byRank()) {
            String tip = "rank " + time.rank() + ": " + Text.duration(time.nanos()) + ", "
                    + Phrases.percent(time.waitingNanos(), time.nanos()) + " of it waiting";
            double x = MARGIN + width * time.rank();
            double all = SMALL_HEIGHT * Phrases.share(time.nanos(), site.maxNanos());
            double waiting = SMALL_HEIGHT * Phrases.share(time.waitingNanos(), site.maxNanos());
            svg.box("main", x, BASE - all, bar, all - waiting, 1, tip);
            if (waiting >= 0.5) svg.box("pause", x, BASE - waiting, bar, waiting, 1, tip);
        }
        svg.text("start", MARGIN, BASE + 14, "rank 0");
        svg.text("end", MARGIN + SMALL_WIDTH, BASE + 14, "rank " + (report.size() - 1));
        return svg.toString();
    }

    static String waits(Profile profile) {
        return Plots.matrix(
                profile.pairs().stream()
                        .map(pair -> new Plots.Cell(pair.rank(), pair.lateRank(), pair.nanos(), 0))
                        .toList(),
                " for ",
                Text::duration);
    }
}
