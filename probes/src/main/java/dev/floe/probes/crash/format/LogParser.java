package dev.floe.probes.crash.format;

import dev.floe.probes.crash.text.Decoding;
import dev.floe.probes.crash.text.Excerpt;
import dev.floe.probes.crash.text.Keywords;
import dev.floe.probes.crash.text.LogFilter;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;

/** Reads one log in a single pass, whatever formats it holds. */
public final class LogParser {
    private static final int MAX_MATCH_LENGTH = 4096;
    // Reports are joined within batches, which bounds the memory that a log of nothing but crashes takes.
    private static final int BATCH_REPORTS = 20_000;
    private static final int BATCH_MATCHES = 400_000;
    private static final Keywords CUES = new Keywords(logFormats(new PartialCrashes()).stream()
            .flatMap(logFormat -> logFormat.cues().stream())
            .toList());
    private static final Keywords KEYWORDS = new Keywords(rules(new PartialCrashes()).stream()
            .flatMap(rule -> rule.keywords().stream())
            .toList());

    private final Consumer<Crash> crashes;
    private final List<Rule> ruleByKeyword = new ArrayList<>();
    private PartialCrashes partials = new PartialCrashes();
    private int matches;

    private LogParser(Consumer<Crash> crashes) {
        this.crashes = crashes;
        beginBatch();
    }

    /** Passes on each crashed process, in the order of the log; even those before an error in reading. */
    public static void parse(InputStream log, Consumer<Crash> crashes) throws IOException {
        LogParser parser = new LogParser(crashes);
        try {
            new LogFilter(CUES, parser::scan).read(Decoding.open(log));
        } finally {
            parser.endBatch();
        }
    }

    private static List<LogFormat> logFormats(PartialCrashes partials) {
        OpenTraces announced = new OpenTraces();
        Ucx ucx = new Ucx(partials);
        OpenMpi openMpi = new OpenMpi(partials);
        Glibc glibc = new Glibc(partials);
        Gdb gdb = new Gdb(partials);
        return List.of(
                new SymbolLines(openMpi, ucx, glibc),
                ucx,
                openMpi,
                glibc,
                gdb,
                new HashFrames(gdb, announced),
                new Sanitizer(partials, announced),
                new Gfortran(partials, announced),
                new Mpich(partials, glibc),
                new Valgrind(partials),
                new HotSpot(partials),
                new FloeReports(partials),
                new Launchers(partials));
    }

    private static List<Rule> rules(PartialCrashes partials) {
        return logFormats(partials).stream()
                .flatMap(logFormat -> logFormat.rules().stream())
                .toList();
    }

    private void beginBatch() {
        partials = new PartialCrashes();
        matches = 0;
        ruleByKeyword.clear();
        for (Rule rule : rules(partials)) rule.keywords().forEach(_ -> ruleByKeyword.add(rule));
    }

    private void endBatch() {
        Duplicates.join(partials).forEach(partial -> crashes.accept(partial.finish()));
    }

    private void scan(Excerpt excerpt) {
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
            Rule rule = ruleByKeyword.get(keyword);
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
