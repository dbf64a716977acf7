package dev.floe.probes.crash.cause;

import dev.floe.probes.crash.format.Signals;
import dev.floe.probes.crash.text.Excerpt;
import dev.floe.probes.crash.text.Keywords;
import dev.floe.probes.crash.text.Quote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects the known messages in a job's logs. Only the first few of each are kept, since the first is what counts. */
public final class Sightings {
    private static final Keywords KEYWORDS = new Keywords(Signatures.keywords());
    private static final int MAX_MATCH_LENGTH = 4096;
    private static final int MAX_DETAIL_LENGTH = 160;
    private static final int MAX_IN_A_LOG = 4;
    private static final int MAX_IN_ALL = 32;
    private static final Pattern RANK_IN_PATH = Pattern.compile("rank[._-]?(\\d{1,9})\\b");

    private static final Kind MARKED_ERROR = new Kind(-1, Cause.UNKNOWN);

    private record Kind(int signature, Cause cause) {}

    private final List<Sighting> all = new ArrayList<>();
    private final Map<Kind, Integer> inAll = new HashMap<>();
    private final Map<Kind, Integer> inLog = new HashMap<>();
    private final Set<String> endingInOutput = new HashSet<>();
    private String log = "";
    private int rankOfLog;

    /** The excerpts that follow are of this log. */
    public void begin(String name) {
        log = name;
        inLog.clear();
        Matcher rank = RANK_IN_PATH.matcher(name);
        rankOfLog = rank.find() ? Integer.parseInt(rank.group(1)) : Excerpt.NO_RANK;
    }

    public void scan(Excerpt excerpt) {
        String text = excerpt.text();
        Passage passage = new Passage(excerpt);
        int state = Keywords.START;
        for (int position = 0; position < text.length(); position++) {
            if (position == excerpt.firstMarkedError()) addMarkedError(passage, position);
            char c = text.charAt(position);
            if (c <= ' ' || c > '~') continue;
            state = KEYWORDS.step(state, c);
            if (!KEYWORDS.accepts(state)) continue;
            for (int signature : KEYWORDS.endingIn(state))
                match(signature, passage, KEYWORDS.startOf(signature, text, position));
        }
        if (passage.endsInOutput()) endingInOutput.add(log);
        else endingInOutput.remove(log);
    }

    private void match(int number, Passage passage, int start) {
        Signature signature = Signatures.ALL.get(number);
        if (signature.cause() != null && hasEnough(new Kind(number, signature.cause()))) return;
        String text = passage.excerpt().text();
        Matcher matcher = signature
                .pattern()
                .matcher(text)
                .region(start, Math.min(text.length(), start + MAX_MATCH_LENGTH))
                .useTransparentBounds(true)
                .useAnchoringBounds(false);
        if (!matcher.lookingAt()) return;
        String detail = detail(matcher, text);
        Cause cause = signature.cause();
        Weight weight = signature.weight();
        if (cause == null) {
            detail = Signals.of(detail);
            cause = Cause.ofSignal(detail);
            weight = weightOfSignal(cause, weight);
            if (cause == Cause.KILLED || cause == Cause.ABORTED) detail = "";
        }
        if (!admits(new Kind(number, cause))) return;
        int label = passage.excerpt().rankAt(start);
        all.add(new Sighting(
                cause,
                weight,
                signature.likely() || weight == Weight.WARNS || weight == Weight.ECHOES,
                detail,
                Objects.requireNonNullElse(signature.advice(), cause.advice()),
                Place.of(passage.around(start, matcher.end()), label < 0 ? rankOfLog : label),
                passage.quote(start, matcher.end()),
                passage.leadIn(cause, start)));
    }

    /** No signature can see a logger's level, which is removed with the line's other prefixes. */
    private void addMarkedError(Passage passage, int start) {
        if (!admits(MARKED_ERROR)) return;
        Quote line = passage.lineAt(start);
        all.add(new Sighting(Cause.UNKNOWN, Weight.COMPLAINS, false, "", Place.NOWHERE, line));
    }

    private boolean admits(Kind kind) {
        if (hasEnough(kind)) return false;
        inLog.merge(kind, 1, Integer::sum);
        inAll.merge(kind, 1, Integer::sum);
        return true;
    }

    private boolean hasEnough(Kind kind) {
        return inLog.getOrDefault(kind, 0) >= MAX_IN_A_LOG || inAll.getOrDefault(kind, 0) >= MAX_IN_ALL;
    }

    /** A fault is a failure whoever reports it. SIGKILL is one only where a launcher says that it came first. */
    private static Weight weightOfSignal(Cause cause, Weight given) {
        return switch (cause) {
            case KILLED -> given;
            case TERMINATED, ABORTED -> Weight.TRAILS;
            case UNKNOWN -> Weight.ENDS;
            default -> Weight.FAILS;
        };
    }

    /** A keyword may be the end of a word, as {@code Error} is of an exception's name, and the detail has all of it. */
    private static String detail(Matcher matcher, String text) {
        if (!matcher.namedGroups().containsKey(Signature.DETAIL) || matcher.group(Signature.DETAIL) == null) return "";
        int start = matcher.start(Signature.DETAIL);
        int limit = start == matcher.start() ? Math.max(0, start - MAX_DETAIL_LENGTH / 2) : start;
        while (start > limit
                && (Character.isLetterOrDigit(text.charAt(start - 1)) || "._/-".indexOf(text.charAt(start - 1)) >= 0))
            start--;
        return Passage.clip(text.substring(start, matcher.end(Signature.DETAIL)), MAX_DETAIL_LENGTH);
    }

    List<Sighting> all() {
        return all;
    }

    /** Whether the log's last lines are the program's ordinary output. */
    boolean endsInOutput(String name) {
        return endingInOutput.contains(name);
    }
}
