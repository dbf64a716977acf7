package dev.floe.probes.crash.format;

import dev.floe.probes.crash.format.LogFormat.Rule;
import dev.floe.probes.crash.text.Excerpt;
import dev.floe.probes.crash.text.Keywords;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;

/** Reads one log in a single pass, whatever formats it holds. */
public final class LogParser {
    private static final int MAX_MATCH_LENGTH = 4096;
    // Reports are joined within batches, which bounds the memory that a log of nothing but crashes takes.
    private static final int BATCH_REPORTS = 20_000;
    private static final int BATCH_MATCHES = 400_000;
    private static final Keywords KEYWORDS = new Keywords(rules(new PartialCrashes(), new LiveStacks()).stream()
            .map(Rule::keyword)
            .toList());

    private final Consumer<Crash> crashes;

    private PartialCrashes partials = new PartialCrashes();
    private final LiveStacks live = new LiveStacks();
    private List<Rule> rules = rules(partials, live);
    private int matches;

    /** @param crashes gets each crashed process, in the order of the log */
    public LogParser(Consumer<Crash> crashes) {
        this.crashes = crashes;
    }

    /** The keywords near which a report may stand. */
    public static List<String> cues() {
        return logFormats(new PartialCrashes(), new LiveStacks()).stream()
                .flatMap(logFormat -> logFormat.cues.stream())
                .toList();
    }

    /** Passes on the last crashes, and gives the processes that the log shows alive and waiting. */
    public List<LiveProcess> finish() {
        endBatch();
        return live.waiters();
    }

    private static List<LogFormat> logFormats(PartialCrashes partials, LiveStacks live) {
        OpenTraces announced = new OpenTraces();
        Ucx ucx = new Ucx(partials);
        OpenMpi openMpi = new OpenMpi(partials);
        Glibc glibc = new Glibc(partials);
        Gdb gdb = new Gdb(partials, live);
        return List.of(
                new SymbolLines(openMpi, ucx, glibc),
                ucx,
                openMpi,
                glibc,
                gdb,
                live,
                new HashFrames(gdb, announced, live),
                new IntelFortran(partials),
                new Sanitizer(partials, announced),
                new Gfortran(partials, announced),
                new Mpich(partials, glibc),
                new Valgrind(partials),
                new HotSpot(partials),
                new FloeReports(partials),
                new Launchers(partials));
    }

    private static List<Rule> rules(PartialCrashes partials, LiveStacks live) {
        return logFormats(partials, live).stream()
                .flatMap(logFormat -> logFormat.rules.stream())
                .toList();
    }

    private void beginBatch() {
        partials = new PartialCrashes();
        matches = 0;
        rules = rules(partials, live);
    }

    private void endBatch() {
        Duplicates.join(partials).forEach(partial -> crashes.accept(partial.finish()));
    }

    public void scan(Excerpt excerpt) {
        String text = excerpt.text();
        int state = Keywords.START;
        int position = 0;
        while (position < text.length()) {
            char c = text.charAt(position++);
            if (c <= ' ' || c > '~') continue;
            state = KEYWORDS.step(state, c);
            int end = KEYWORDS.accepts(state) ? apply(excerpt, state, position - 1) : 0;
            if (end > 0) {
                position = Math.max(position, end);
                state = Keywords.START;
            }
        }
        if (partials.all().size() > BATCH_REPORTS
                || (matches > BATCH_MATCHES && partials.all().size() > 100)) {
            endBatch();
            beginBatch();
        }
    }

    /** Applies the first rule that matches at a keyword ending here, and gives where its match ends, or 0. */
    private int apply(Excerpt excerpt, int state, int last) {
        String text = excerpt.text();
        for (int keyword : KEYWORDS.endingIn(state)) {
            Rule rule = rules.get(keyword);
            int start = KEYWORDS.startOf(keyword, text, last);
            Matcher matcher =
                    rule.pattern().matcher(text).region(start, Math.min(text.length(), start + MAX_MATCH_LENGTH));
            if (matcher.lookingAt()) {
                RuleMatch hit = new RuleMatch(excerpt, matcher);
                rule.action().accept(hit);
                matches++;
                return hit.end();
            }
        }
        return 0;
    }
}
