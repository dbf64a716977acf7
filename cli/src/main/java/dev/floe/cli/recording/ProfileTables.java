package dev.floe.cli.recording;

import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Profile;
import dev.floe.recordings.report.Report;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables that only the report of an MPI job has. */
final class ProfileTables {
    private static final int EXTREMES = 5;

    private ProfileTables() {}

    static Table sites(Profile profile) {
        return Table.of(
                "Time in MPI by call site",
                ">SHARE,>WAITING,CALL,AT,>CALLS,>BYTES,>RANKS,>MIN,>MEAN,>MAX,>ON RANK",
                profile.sites(),
                site -> List.of(
                        Phrases.percent(site.share()),
                        site.unknownNanos() > site.nanos() / 2 ? "?" : Phrases.percent(site.waitingShare()),
                        site.call(),
                        site.location(),
                        site.calls(),
                        site.bytes() == 0 ? "-" : Text.bytes(site.bytes()),
                        site.ranks(),
                        ReportTables.time(site.minNanos()),
                        ReportTables.time(site.nanos() / site.ranks()),
                        ReportTables.time(site.maxNanos()),
                        site.maxRank()));
    }

    static Table waits(Profile profile) {
        return Table.of(
                "Who waited for whom",
                ">TOTAL,>WAITS,CAUSE,RANKS,IN,FOR RANKS,TO CALL",
                profile.waits(),
                wait -> List.of(
                        Text.duration(wait.nanos()),
                        wait.waits(),
                        wait.cause() + (wait.likely() ? "?" : ""),
                        Phrases.ranges(wait.ranks()),
                        wait.call() + " " + wait.location(),
                        Phrases.ranges(wait.lateRanks()),
                        wait.lateCall() + " " + wait.lateLocation()));
    }

    static Table sizes(Report report) {
        return Table.of(
                "Message sizes",
                "CALL,>MESSAGES,>BYTES,>MIN,>MEDIAN,>P99,>MAX",
                report.protocols(),
                way -> List.of(
                        way.protocol(),
                        way.messages(),
                        Text.bytes(way.bytes()),
                        Text.bytes(way.sizes().min()),
                        Text.bytes(way.sizes().median()),
                        Text.bytes(way.sizes().p99()),
                        Text.bytes(way.sizes().max())));
    }

    /** Of more ranks than {@code rows}, gives those least and most in MPI, and the median. */
    static Table ranks(Report report, Profile profile, int rows) {
        List<Profile.RankTime> shown = profile.ranks();
        String title = "Time by rank";
        if (shown.size() > rows) {
            List<Profile.RankTime> sorted = shown.stream()
                    .sorted(Comparator.comparingDouble(rank -> Phrases.share(rank.mpiNanos(), rank.nanos())))
                    .toList();
            title += ": the " + EXTREMES + " least in MPI, the median, and the " + EXTREMES + " most, of "
                    + sorted.size();
            shown = Stream.of(
                            sorted.subList(0, EXTREMES),
                            List.of(sorted.get(sorted.size() / 2)),
                            sorted.subList(sorted.size() - EXTREMES, sorted.size()))
                    .flatMap(List::stream)
                    .toList();
        }
        Map<Integer, String> hosts =
                report.ranks().stream().collect(Collectors.toMap(Report.Rank::rank, Report.Rank::host));
        return Table.of(
                title,
                ">RANK,HOST,>CALLS,>TIME,>IN MPI,>WAITING,>MADE OTHERS WAIT,LOG",
                shown,
                rank -> List.of(
                        rank.rank(),
                        hosts.getOrDefault(rank.rank(), ""),
                        rank.calls(),
                        ReportTables.time(rank.nanos()),
                        Phrases.percent(rank.mpiNanos(), rank.nanos()),
                        Phrases.percent(rank.waitingNanos(), rank.nanos()),
                        ReportTables.time(rank.causedNanos()),
                        rank.ending()));
    }
}
