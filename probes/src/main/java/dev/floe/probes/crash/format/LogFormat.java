package dev.floe.probes.crash.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Reads the reports of one tool, by the cues and rules that its constructor declares. Rules match anywhere in a line, so
 * unknown prefixes and glued lines do no harm.
 */
abstract class LogFormat {
    // Each log gets formats of its own, which share their patterns.
    private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

    /** What to do where the keyword stands and the pattern matches from its first character. */
    record Rule(String keyword, Pattern pattern, Consumer<RuleMatch> action) {}

    final List<String> cues = new ArrayList<>();
    final List<Rule> rules = new ArrayList<>();

    /** Adds keywords that are rare in ordinary output. Only text near a cue is given to the rules. */
    final void cue(String... keywords) {
        cues.addAll(List.of(keywords));
    }

    final void rule(String keyword, String regex, Consumer<RuleMatch> action) {
        rules.add(new Rule(keyword, loose(regex), action));
    }

    final void rule(List<String> keywords, String regex, Consumer<RuleMatch> action) {
        keywords.forEach(keyword -> rule(keyword, regex, action));
    }

    /** Compiles a pattern in which a space stands for any white space or none, and {@code \h} for a hex digit. */
    static Pattern loose(String regex) {
        return COMPILED.computeIfAbsent(
                regex, _ -> Pattern.compile(regex.replace(" ", "\\s*+").replace("\\h", "[0-9a-fA-F]")));
    }
}
