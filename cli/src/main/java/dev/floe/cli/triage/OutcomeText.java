package dev.floe.cli.triage;

import dev.floe.cli.kit.Style;
import dev.floe.engine.text.Text;
import dev.floe.probes.crash.cause.Outcome;
import dev.floe.probes.crash.cause.Place;
import dev.floe.probes.crash.format.LiveProcess;
import dev.floe.probes.crash.text.Quote;
import dev.floe.probes.os.Grouping;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Prints the cause of a failure for people. */
final class OutcomeText {
    private static final int SHOWN_CALLS = 12;
    private static final int SHOWN_PIDS = 4;

    private final PrintWriter out;
    private final boolean locates;

    /** @param locates whether quoted lines get their file and number */
    OutcomeText(PrintWriter out, boolean locates) {
        this.out = out;
        this.locates = locates;
    }

    void print(Outcome outcome) {
        String summary = Text.printable(outcome.summary());
        out.println(outcome.failed() ? Style.BAD.of(summary) : summary);
        field("evidence", outcome.evidence().stream().map(this::quote).toList());
        field("waiting", waiting(outcome.waiting()));
        if (outcome.waiting().isEmpty()) field("first", place(outcome.place()));
        if (outcome.failed()) field("next", List.of(outcome.advice()));
        field("fallout", outcome.consequences().stream().map(this::quote).toList());
        for (Outcome.Harmless harmless : outcome.harmless())
            field("harmless", List.of(quote(harmless.message()), harmless.explanation()));
    }

    private String quote(Quote quote) {
        return (locates ? quote.location() + ": " : "") + quote.text();
    }

    private static List<String> place(Place place) {
        if (place.rank() == null) return place.host() == null ? List.of() : List.of("on " + place.host());
        return List.of("rank " + place.rank() + (place.host() == null ? "" : " on " + place.host()));
    }

    /** The rarest call comes first, since that is where to look. */
    private static List<String> waiting(List<LiveProcess> waiters) {
        return Grouping.by(waiters.stream(), OutcomeText::where).entrySet().stream()
                .sorted(Comparator.comparingInt(call -> call.getValue().size()))
                .limit(SHOWN_CALLS)
                .map(call -> who(call.getValue()) + " " + call.getKey())
                .toList();
    }

    private static String where(LiveProcess waiter) {
        if (!waiter.isInCall()) return "outside MPI, in " + waiter.caller();
        return "in " + waiter.call() + (waiter.caller().isEmpty() ? "" : ", called by " + waiter.caller());
    }

    private static String who(List<LiveProcess> waiters) {
        List<Integer> ranks =
                waiters.stream().map(LiveProcess::rank).filter(Objects::nonNull).toList();
        if (ranks.size() == waiters.size()) return Text.ranks(ranks);
        return FindingsText.processes(waiters.size())
                + waiters.stream()
                        .limit(SHOWN_PIDS)
                        .map(waiter -> waiter.pid() == null ? waiter.quote().location() : "pid " + waiter.pid())
                        .collect(Collectors.joining(", ", " (", waiters.size() > SHOWN_PIDS ? ", ...)" : ")"));
    }

    private void field(String name, List<String> lines) {
        for (int i = 0; i < lines.size(); i++) FindingsText.field(out, i == 0 ? name : "", lines.get(i));
    }
}
