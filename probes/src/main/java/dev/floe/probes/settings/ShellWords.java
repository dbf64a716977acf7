package dev.floe.probes.settings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a shell script into simple commands, and runs nothing. It expands the variables that the script itself gave a
 * plain value; any other expansion makes a word's text unknown.
 */
final class ShellWords {
    private static final Pattern VARIABLE = Pattern.compile("\\$(?:(\\w+)|\\{(\\w+)(?::?[-=]([^${}\"'`]*))?\\})");
    private static final Pattern HERE_DOCUMENT = Pattern.compile("<<-?[ \\t]*['\"\\\\]?([A-Za-z_][\\w.-]*)['\"]?");
    private static final Pattern STARTS_JOB = Pattern.compile("\\b(mpirun|mpiexec|srun)\\s+-");
    private static final Pattern ASSIGNED = Pattern.compile("\\w+=");

    /** A word without its quotes. An expansion that is not known stays as it was written. */
    record Word(String text, boolean known, int line) {}

    private final String script;
    private final Consumer<List<Word>> commands;
    private final Map<String, String> variables = new HashMap<>();
    private final List<Word> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private final List<String> hereDocuments = new ArrayList<>();
    private final Set<String> expanded = new HashSet<>();
    private final Set<String> everExpanded = new HashSet<>();
    private final Set<String> doubtful = new HashSet<>();
    private boolean hasDoubtfulOptions;
    private boolean isSubstitution;
    private boolean inWord;
    private boolean known = true;
    private int wordLine;
    private int at;
    private int line = 1;
    private int openQuoteLine;

    ShellWords(String script, Consumer<List<Word>> commands) {
        this.script = script;
        this.commands = commands;
    }

    /** Whether the script has used the variable since it last set it. */
    boolean wasExpanded(String name) {
        return expanded.contains(name);
    }

    /** The variables that the script has used so far. */
    Set<String> expandedNames() {
        return everExpanded;
    }

    /** Whether the current command has options from a variable that a branch may or may not have set. */
    boolean hasDoubtfulOptions() {
        return hasDoubtfulOptions;
    }

    void define(String name, Word value) {
        expanded.remove(name);
        if (hasDoubtfulOptions) doubtful.add(name);
        else doubtful.remove(name);
        if (value.known()) variables.put(name, value.text());
        else variables.remove(name);
    }

    /** The value after {@code NAME+=tail}. */
    Word extended(String name, Word tail) {
        expanded.add(name);
        hasDoubtfulOptions |= doubtful.contains(name);
        String head = variables.get(name);
        return new Word(Objects.requireNonNullElse(head, "") + tail.text(), head != null && tail.known(), tail.line());
    }

    void doubt(String name) {
        doubtful.add(name);
    }

    /** Hands over each command in turn, and gives the line of a quote that was never closed, or 0. */
    int split() {
        while (at < script.length()) {
            char c = script.charAt(at);
            switch (c) {
                case '\n' -> endLine();
                case ';', '&', '|', '(', ')' -> {
                    endCommand();
                    if (script.startsWith(";;", at)) commands.accept(List.of(new Word(";;", true, line)));
                    at++;
                }
                case ' ', '\t', '>' -> {
                    endWord();
                    at++;
                }
                case '<' -> redirection();
                case '\\' -> escape();
                case '\'', '"' -> quoted(c);
                case '$', '`' -> expansion(false);
                default -> {
                    if (c == '#' && !inWord) at = endOfLine();
                    else append(take());
                }
            }
        }
        endCommand();
        return openQuoteLine;
    }

    private void endLine() {
        endCommand();
        take();
        for (String end : hereDocuments) {
            boolean ended = false;
            while (!ended && at < script.length()) {
                ended = script.substring(at, endOfLine()).strip().equals(end);
                at = endOfLine() + 1;
                line++;
            }
        }
        hereDocuments.clear();
    }

    private void redirection() {
        endWord();
        Matcher document = HERE_DOCUMENT.matcher(script).region(at, script.length());
        if (document.lookingAt()) {
            hereDocuments.add(document.group(1));
            at = document.end();
        } else {
            at += script.startsWith("<<<", at) ? 3 : 1;
        }
    }

    private void escape() {
        at++;
        if (at == script.length()) return;
        char escaped = take();
        if (escaped != '\n') append(escaped);
    }

    private void quoted(char quote) {
        beginWord();
        int firstLine = line;
        at++;
        while (at < script.length() && script.charAt(at) != quote) {
            char c = script.charAt(at);
            boolean escapes = c == '\\' && at + 1 < script.length() && "$`\"\\\n".indexOf(script.charAt(at + 1)) >= 0;
            if (quote == '"' && escapes) escape();
            else if (quote == '"' && (c == '$' || c == '`')) expansion(true);
            else append(take());
        }
        if (at++ >= script.length()) openQuoteLine = firstLine;
    }

    private void expansion(boolean inQuotes) {
        Matcher variable = VARIABLE.matcher(script).region(at, script.length());
        if (!variable.lookingAt()) {
            skipSubstitution();
            return;
        }
        at = variable.end();
        String name = variable.group(variable.group(1) != null ? 1 : 2);
        expanded.add(name);
        everExpanded.add(name);
        String value = variables.getOrDefault(name, variable.group(3));
        // The length bounds a script that doubles a variable again and again.
        if (value == null || value.length() > 16_384) {
            variable.group().chars().forEach(c -> append((char) c));
            known = false;
            return;
        }
        hasDoubtfulOptions |= doubtful.contains(name) && value.contains("mca ");
        boolean splits = !inQuotes && !ASSIGNED.matcher(word).lookingAt();
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (splits && Character.isWhitespace(c)) endWord();
            else append(c);
        }
    }

    private void skipSubstitution() {
        char first = take();
        append(first);
        known = false;
        int kind = first == '`' ? 0 : at < script.length() ? " ({".indexOf(script.charAt(at)) : -1;
        if (first == '$' && kind < 1) return;
        if (first == '$') append(take());
        int start = at;
        int startLine = line;
        for (int depth = 1; depth > 0 && at < script.length(); ) {
            char c = take();
            append(c);
            if (c == "`)}".charAt(kind)) depth--;
            else if (c == "`({".charAt(kind)) depth++;
        }
        if (kind < 2 && at > start) readJobIn(script.substring(start, at - 1), startLine);
    }

    /** A script often captures a job's output, as in {@code result=$(mpirun ...)}. */
    private void readJobIn(String substitution, int firstLine) {
        if (isSubstitution || !STARTS_JOB.matcher(substitution).find()) return;
        ShellWords inner = new ShellWords(substitution, commands);
        inner.isSubstitution = true;
        inner.line = firstLine;
        inner.variables.putAll(variables);
        inner.variables.keySet().removeAll(doubtful);
        inner.split();
        everExpanded.addAll(inner.everExpanded);
    }

    private int endOfLine() {
        int end = script.indexOf('\n', at);
        return end < 0 ? script.length() : end;
    }

    private char take() {
        char c = script.charAt(at++);
        if (c == '\n') line++;
        return c;
    }

    private void beginWord() {
        if (!inWord) wordLine = line;
        inWord = true;
    }

    private void append(char c) {
        beginWord();
        word.append(c);
    }

    private void endWord() {
        if (inWord) words.add(new Word(word.toString(), known, wordLine));
        word.setLength(0);
        inWord = false;
        known = true;
    }

    private void endCommand() {
        endWord();
        if (!words.isEmpty()) commands.accept(List.copyOf(words));
        words.clear();
        hasDoubtfulOptions = false;
    }
}
