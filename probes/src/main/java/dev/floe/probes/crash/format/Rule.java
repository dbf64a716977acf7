package dev.floe.probes.crash.format;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What to do where one of the keywords stands and the pattern matches from its first character. */
record Rule(List<String> keywords, Pattern pattern, Consumer<RuleMatch> action) {
    // Each log gets formats of its own, which share their patterns.
    private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

    static Rule at(String keyword, String regex, Consumer<RuleMatch> action) {
        return at(List.of(keyword), regex, action);
    }

    static Rule at(List<String> keywords, String regex, Consumer<RuleMatch> action) {
        return new Rule(keywords, loose(regex), action);
    }

    /** Compiles a pattern in which a space stands for any white space or none, and {@code \h} for a hex digit. */
    static Pattern loose(String regex) {
        return COMPILED.computeIfAbsent(
                regex, _ -> Pattern.compile(regex.replace(" ", "\\s*+").replace("\\h", "[0-9a-fA-F]")));
    }
}
