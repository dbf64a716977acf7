package dev.floe.cli.triage;

import dev.floe.probes.crash.Findings;
import dev.floe.probes.crash.cause.Hint;
import dev.floe.probes.crash.cause.Hints;
import dev.floe.probes.crash.cause.Outcome;
import dev.floe.probes.crash.format.Crash;
import dev.floe.probes.crash.stack.FoldedFrames;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Stack;
import dev.floe.probes.crash.text.Quote;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The shape of {@code floe triage --json}. */
public record FindingsJson(
        @Nullable String cause,
        boolean likely,
        String summary,
        List<Quote> evidence,
        @Nullable Integer rank,
        @Nullable String host,
        @Nullable String advice,
        List<Quote> consequences,
        List<Outcome.Harmless> harmless,
        List<Waiting> waiting,
        List<Report> reports,
        List<Group> groups,
        long omitted) {
    public record Waiting(
            @Nullable Integer rank,
            @Nullable Integer pid,
            @Nullable String call,
            String caller,
            String log,
            long line) {}

    public record Report(
            String format,
            @Nullable String signal,
            @Nullable String address,
            @Nullable String frame,
            @Nullable String location,
            @Nullable String source,
            List<String> messages,
            @Nullable String host,
            @Nullable Integer pid,
            @Nullable Integer rank,
            String log,
            long logLine,
            @Nullable Integer group,
            List<Hint> hints) {}

    public record Group(
            int count,
            @Nullable String frame,
            List<Integer> ranks,
            List<String> logs,
            List<Call> stack,
            List<Hint> hints) {}

    public record Call(
            @Nullable String function,
            @Nullable String module,
            @Nullable String offset,
            @Nullable String file,
            @Nullable Integer line,
            boolean inlined,
            @Nullable Integer recursionDepth) {}

    static FindingsJson of(Findings findings) {
        IdentityHashMap<Crash, Report> reports = new IdentityHashMap<>();
        List<Group> groups = new ArrayList<>();
        for (Findings.Group group : findings.groups()) {
            group.crashes().forEach(crash -> reports.put(crash, report(crash, groups.size())));
            groups.add(group(group.crashes().stream().map(reports::get).toList(), group.stack()));
        }
        Outcome outcome = findings.outcome();
        return new FindingsJson(
                outcome.failed() ? outcome.cause().label() : null,
                outcome.likely(),
                outcome.summary(),
                outcome.evidence(),
                outcome.place().rank(),
                outcome.place().host(),
                outcome.failed() ? outcome.advice() : null,
                outcome.consequences(),
                outcome.harmless(),
                outcome.waiting().stream()
                        .map(waiter -> new Waiting(
                                waiter.rank(),
                                waiter.pid(),
                                waiter.isInCall() ? waiter.call() : null,
                                waiter.caller(),
                                waiter.quote().log(),
                                waiter.quote().line()))
                        .toList(),
                findings.crashes().stream()
                        .map(crash -> reports.computeIfAbsent(crash, _ -> report(crash, null)))
                        .toList(),
                groups,
                findings.omitted());
    }

    private static Report report(Crash crash, @Nullable Integer group) {
        Optional<Stack> stack = Optional.ofNullable(crash.stack());
        Optional<Frame> named = stack.flatMap(Stack::firstNamed);
        return new Report(
                crash.format().key(),
                crash.signal(),
                crash.hexAddress(),
                named.map(Frame::name).orElse(null),
                stack.flatMap(Stack::first).map(Frame::label).orElse(null),
                named.filter(frame -> frame.file() != null && frame.line() > 0)
                        .map(frame -> frame.file() + ":" + frame.line())
                        .orElse(null),
                crash.messages(),
                crash.host(),
                crash.pid(),
                crash.rank(),
                crash.heading().log(),
                crash.heading().line(),
                group,
                Hints.of(crash));
    }

    private static Group group(List<Report> reports, List<FoldedFrames> stack) {
        return new Group(
                reports.size(),
                reports.getFirst().frame(),
                reports.stream()
                        .map(Report::rank)
                        .filter(Objects::nonNull)
                        .distinct()
                        .sorted()
                        .toList(),
                reports.stream().map(Report::log).distinct().toList(),
                stack.stream()
                        .flatMap(run -> run.cycle().stream().map(frame -> call(frame, run)))
                        .toList(),
                Hints.oncePerRule(reports.stream().flatMap(report -> report.hints().stream())));
    }

    private static Call call(Frame frame, FoldedFrames run) {
        return new Call(
                frame.function(),
                frame.module(),
                frame.offset() == Frame.UNKNOWN ? null : "0x" + Long.toHexString(frame.offset()),
                frame.file(),
                frame.line() > 0 ? frame.line() : null,
                frame.inlined(),
                run.isRecursion() ? run.depth() : null);
    }
}
