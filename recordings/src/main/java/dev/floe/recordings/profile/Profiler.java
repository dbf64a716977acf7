package dev.floe.recordings.profile;

import dev.floe.engine.text.Text;
import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallLog;
import dev.floe.probes.calls.CallLogFormat;
import dev.floe.probes.calls.CallSite;
import dev.floe.probes.calls.Collective;
import dev.floe.probes.calls.Operation;
import dev.floe.recordings.report.Cause;
import dev.floe.recordings.report.Histogram;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Profile;
import dev.floe.recordings.report.Report;
import dev.floe.recordings.report.Summary;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Makes the {@link Report} of an MPI job. Its memory depends on the ranks and their call sites, and not on the calls. */
public final class Profiler implements CallRecording.Visitor {
    private static final int SITES_WITH_RANKS = 50;
    private static final int MAX_ERRORS = 1000;

    private record Sizes(String service, String call) {}

    private record Failure(int rank, SiteTally.Place place) {}

    private final CallRecording recording;
    private final WaitFinder finder;
    private final WaitTotals waits;
    private final Map<Integer, RankTally> ranks = new TreeMap<>();
    private final Map<SiteTally.Place, SiteTally> sites = new LinkedHashMap<>();
    private final IdentityHashMap<CallSite, SiteTally.Cell> cells = new IdentityHashMap<>();
    private final Map<Sizes, Histogram> sizes = new HashMap<>();
    private final Map<Failure, Report.Problem> errors = new LinkedHashMap<>();
    private long unsized;

    private Profiler(CallRecording recording, int top) {
        this.recording = recording;
        finder = new WaitFinder(recording, this::count);
        waits = new WaitTotals(top);
        long nanos = recording.nanos();
        for (CallLog log : recording.logs()) ranks.put(log.rank(), new RankTally(log, recording.start(log), nanos));
    }

    /** Lists the {@code top} longest waits. */
    public static Report report(CallRecording recording, int top, DoubleConsumer progress) {
        Profiler profiler = new Profiler(recording, top);
        List<Call> unfinished = recording.replay(profiler, progress);
        profiler.finder.finish();
        return profiler.report(unfinished);
    }

    @Override
    public void started(Call call) {
        SiteTally.Cell cell = cell(call);
        cell.mostThreads = Math.max(cell.mostThreads, ++cell.threadsInside);
        rank(call.rank()).enter(recording.start(call));
        finder.started(call);
    }

    @Override
    public void ended(Call call) {
        cell(call).threadsInside--;
        rank(call.rank()).leave(call.failedPolls() > 0 ? recording.start(call) : recording.end(call));
        finder.ended(call);
    }

    @Override
    public void gathered(Collective collective) {
        finder.gathered(collective);
    }

    private Report.SlowOperation unfinished(Call call) {
        long start = recording.start(call);
        return new Report.SlowOperation(
                call.rank(),
                start,
                Math.max(0, recording.nanos() - start),
                call.site().name(),
                -1,
                "thread " + call.thread(),
                call.site().location(),
                Cause.UNFINISHED.label(),
                -1,
                "rank " + call.rank() + " was inside " + call.site() + " when its log ended");
    }

    private RankTally rank(int rank) {
        return Objects.requireNonNull(ranks.get(rank));
    }

    private SiteTally.Cell cell(Call call) {
        SiteTally.Cell known = cells.get(call.site());
        if (known != null) return known;
        SiteTally.Cell cell = sites.computeIfAbsent(SiteTally.Place.of(call.site()), SiteTally::new)
                .cell(call.rank());
        cells.put(call.site(), cell);
        return cell;
    }

    private void count(WaitFinder.Judged judged) {
        Call call = judged.call();
        SiteTally.Cell cell = cell(call);
        cell.calls += Math.max(1, call.failedPolls());
        cell.nanos += judged.nanos();
        cell.unknownNanos += judged.unknownNanos();
        cell.site.failedPolls += call.failedPolls();
        rank(call.rank()).add(judged);
        for (WaitFinder.Wait wait : judged.waits()) {
            cell.waitingNanos += wait.nanos();
            cell.site.add(call.rank(), wait);
            finder.links.of(wait.lateRank(), call.rank()).waitedNanos += wait.nanos();
            for (History.Delay delay : wait.origins()) rank(delay.rank()).causedNanos += delay.nanos();
            waits.add(call, wait);
        }
        if (call.outcome() != CallLogFormat.Outcome.SUCCESS) failed(call, judged.from());
        for (Operation operation : call.started()) countSent(operation);
        for (Operation operation : call.completed().isEmpty() ? call.started() : call.completed())
            cell.site.bytes += Math.max(0, bytesOf(operation));
    }

    /** What an operation moves, as opposed to what it has room for; negative if that is not known. */
    public static long bytesOf(Operation operation) {
        Operation partner = operation.partner();
        if (operation.isWithdrawn()) return 0;
        return switch (operation.kind()) {
            case SEND -> operation.peer() < 0 ? 0 : operation.bytes();
            case RECEIVE -> partner == null || operation.completedBy() == null ? -1 : partner.bytes();
            case COLLECTIVE -> CollectiveDependencies.isSetUp(operation) ? 0 : operation.bytes();
            case PROBE, OTHER -> 0;
        };
    }

    private void countSent(Operation operation) {
        boolean isMessage = operation.kind() == Operation.Kind.SEND && operation.peer() >= 0;
        boolean hasData = operation.kind() == Operation.Kind.COLLECTIVE
                && operation.sent() != null
                && !CollectiveDependencies.isSetUp(operation);
        if (operation.isWithdrawn()
                || !(isMessage || hasData || (operation.isInPlace() && operation.kind() == Operation.Kind.COLLECTIVE)))
            return;
        long bytes = operation.bytes();
        if (isMessage) {
            Links.Link link = finder.links.of(operation.rank(), operation.peer());
            link.messages++;
            link.bytes += Math.max(0, bytes);
        }
        if (bytes < 0) {
            unsized++;
            return;
        }
        Sizes key = new Sizes(
                isMessage ? "point-to-point" : "collective",
                operation.definition().site().name());
        sizes.computeIfAbsent(key, _ -> new Histogram()).add(bytes);
    }

    private void failed(Call call, long time) {
        Failure key = new Failure(call.rank(), SiteTally.Place.of(call.site()));
        if (errors.size() == MAX_ERRORS && !errors.containsKey(key)) return;
        boolean truncated = call.outcome() == CallLogFormat.Outcome.TRUNCATED;
        errors.merge(
                key,
                new Report.Problem(
                        call.rank(), time, truncated ? "truncated" : "failed", -1, 1, key.place + " returned an error"),
                (first, _) -> new Report.Problem(
                        first.rank(), first.atNanos(), first.kind(), -1, first.count() + 1, first.message()));
    }

    private Report report(List<Call> unfinished) {
        List<SiteTally> costliest = sites.values().stream()
                .filter(site -> site.sum(cell -> cell.calls) > 0)
                .sorted(Comparator.<SiteTally>comparingLong(site -> site.sum(cell -> cell.nanos))
                        .reversed())
                .toList();
        List<Profile.RankTime> times = ranks.values().stream()
                .map(rank -> rank.summary(recording.ending(rank.log)))
                .toList();
        Set<Integer> threaded = recording.logs().stream()
                .filter(log -> log.threads() > 1)
                .map(CallLog::rank)
                .collect(Collectors.toSet());
        Findings findings = new Findings(times, threaded);
        List<String> notes = new ArrayList<>(recording.notes());
        notes.addAll(findings.pollingNotes(costliest));
        addLimits(notes, threaded);
        Profile profile = profile(costliest, times, findings.of(costliest), unfinished);
        return new Report(
                recording.job().name(),
                recording.job().size(),
                recording.clock.startedAt().toString(),
                recording.nanos(),
                Summary.of(profile, recording.unfinished().stream()),
                0,
                ranks.values().stream().map(this::describe).toList(),
                finder.links.traffic(),
                List.of(),
                protocols(),
                waits.longest(),
                waits.causes.largestFirst(),
                waits.stragglers(),
                List.of(),
                List.of(),
                List.of(),
                List.copyOf(errors.values()),
                notes,
                recording.unreadable(),
                profile);
    }

    private Profile profile(
            List<SiteTally> costliest,
            List<Profile.RankTime> times,
            List<Profile.Finding> findings,
            List<Call> unfinished) {
        long nanos = sum(times, Profile.RankTime::nanos);
        List<Profile.CallSite> summaries = new ArrayList<>();
        for (SiteTally site : costliest) summaries.add(site.summary(nanos, summaries.size() < SITES_WITH_RANKS));
        return new Profile(
                nanos,
                sum(times, Profile.RankTime::mpiNanos),
                sum(times, Profile.RankTime::waitingNanos),
                sum(ranks.values(), RankTally::unknownNanos),
                findings,
                summaries,
                costliest.stream()
                        .flatMap(SiteTally::latenesses)
                        .sorted(Comparator.comparingLong(Profile.Lateness::nanos)
                                .reversed())
                        .toList(),
                finder.links.waits(),
                times,
                Slices.widthFor(recording.nanos()),
                unfinished.stream().map(this::unfinished).toList());
    }

    private static <T> long sum(Collection<T> items, ToLongFunction<T> part) {
        return items.stream().mapToLong(part).sum();
    }

    private void addLimits(List<String> notes, Set<Integer> threaded) {
        if (!threaded.isEmpty()) {
            notes.add("Several threads of " + Phrases.ranks(threaded)
                    + " called MPI. A rank counts as in MPI while any of them is,"
                    + " the tables of sites and waits sum their times, and no delay is followed through such a rank.");
        }
        if (unsized > 0)
            notes.add("The size of " + Text.count(unsized, "message")
                    + " is not known, and is left out of the bytes and sizes.");
        if (finder.links.isFull()) {
            notes.add("Only the first " + Links.MAX_PAIRS
                    + " pairs of ranks are told apart. The traffic of the others is listed as going to 'other'.");
        }
        if (errors.size() == MAX_ERRORS) notes.add("Only the first " + MAX_ERRORS + " kinds of error are listed.");
    }

    private Report.Rank describe(RankTally rank) {
        CallLog log = rank.log;
        return new Report.Rank(
                log.rank(),
                "rank " + log.rank(),
                -1,
                log.host(),
                log.file().toString(),
                rank.calls,
                recording.clock.offset(log.rank()),
                0,
                0);
    }

    private List<Report.Protocol> protocols() {
        Report.Distribution none = new Histogram().summary();
        return sizes.entrySet().stream()
                .map(entry -> {
                    Report.Distribution values = entry.getValue().summary();
                    return new Report.Protocol(
                            entry.getKey().service,
                            entry.getKey().call,
                            values.count(),
                            values.sum(),
                            values,
                            none,
                            none);
                })
                .sorted(Comparator.comparingLong(Report.Protocol::bytes)
                        .reversed()
                        .thenComparing(Report.Protocol::protocol))
                .toList();
    }
}
