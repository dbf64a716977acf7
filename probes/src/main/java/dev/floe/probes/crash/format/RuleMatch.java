package dev.floe.probes.crash.format;

import dev.floe.probes.crash.text.Excerpt;
import dev.floe.probes.crash.text.Quote;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rule's match, with a view of the text around it. */
final class RuleMatch extends Groups {
    private static final int LOOK_BACK = 160;
    private static final int MAX_MESSAGE_LENGTH = 300;
    private static final int LOOK_AHEAD = 4096;
    private static final Pattern BLANKS = Pattern.compile("\\s++");

    private final Excerpt excerpt;
    private final int start;
    private int end;

    RuleMatch(Excerpt excerpt, MatchResult match) {
        super(match);
        this.excerpt = excerpt;
        start = match.start();
        end = match.end();
    }

    /** The text on one line, with single spaces. */
    static String tidy(String text) {
        return BLANKS.matcher(text.strip()).replaceAll(" ");
    }

    String text() {
        return excerpt.text();
    }

    int start() {
        return start;
    }

    /** Where scanning goes on. */
    int end() {
        return end;
    }

    void skipTo(int position) {
        end = position;
    }

    int rank() {
        return excerpt.rankAt(start());
    }

    long line() {
        return excerpt.lineNumberAt(start());
    }

    /** What is left of the line after a position. */
    String lineFrom(int position) {
        int limit = Math.min(text().length(), position + MAX_MESSAGE_LENGTH);
        int lineEnd = text().indexOf('\n', position, limit);
        return text().substring(position, lineEnd < 0 ? limit : lineEnd).strip();
    }

    /** The match and the rest of its line. */
    String message() {
        return tidy(text().substring(start(), end)
                + (end < text().length() && text().charAt(end) == ' ' ? " " : "")
                + lineFrom(end));
    }

    /** Searches just before the match, with a pattern that ends in {@code \z}. */
    Optional<Groups> before(Pattern pattern) {
        Matcher matcher = pattern.matcher(text()).region(Math.max(0, start() - LOOK_BACK), start());
        return matcher.find() ? Optional.of(new Groups(matcher)) : Optional.empty();
    }

    /** Takes more text if the pattern matches next. */
    Optional<Groups> take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text()).region(end, limit());
        if (!matcher.lookingAt()) return Optional.empty();
        end = matcher.end();
        return Optional.of(new Groups(matcher));
    }

    /** How far a rule may read on. */
    int limit() {
        return Math.min(text().length(), end + LOOK_AHEAD);
    }

    /** The line on which the match begins, or as much of it as lies near. */
    Quote wholeLine() {
        int from = start();
        while (from > 0 && start() - from < LOOK_BACK && text().charAt(from - 1) != '\n') from--;
        return excerpt.quote(start, tidy(lineFrom(from)));
    }
}
