package dev.floe.probes.crash.text;

import java.util.List;
import java.util.regex.Pattern;

/** Removes what terminals, pagers, web pages and JSON put inside a line. */
final class Markup {
    private static final Pattern ESCAPES = Pattern.compile("\\e\\[[0-9;?]{0,40}+[A-Za-z]|\\e\\(B");
    // Pasting often spells the escape character out, or drops it.
    private static final Pattern SPELLED_COLOURS = Pattern.compile(
            "(?:\\^\\[|[\u241b\ufffd]|[\\\\#]033|\\\\(?:x1[bB]|u001[bB]|e))?\\[[0-9;]{0,20}+m(?![\\w.-]{0,60}+:\\d+ *[:\\]])|\\^\\[\\[[0-9;]*m");
    private static final Pattern PAGER = Pattern.compile(
            "-{2,3}Type <\\w+> (?:to continue|for more)[^-]{0,60}+(?:-{2,3}(?:c$)?)?|--More--(?:\\(\\d+%\\))?");
    private static final Pattern LINK = Pattern.compile(" <https?://[^\\s>]{1,200}+>");
    private static final Pattern LINE_BREAK = Pattern.compile("(?:\\\\r)?\\\\n|<br ?/?>|#012");
    private static final Pattern BEFORE_LABEL = Pattern.compile("(?=\\[[\\w@.-]{1,80}+,\\d{1,9}+]<std)");

    private Markup() {}

    static String remove(String line) {
        String text = line;
        if (text.indexOf('\u001b') >= 0) text = ESCAPES.matcher(text).replaceAll("");
        if (text.contains("[0m") || text.contains("[m") || text.contains("[00m")) {
            text = SPELLED_COLOURS.matcher(text).replaceAll("");
        }
        if (text.indexOf('&') >= 0) text = unescapeHtml(text);
        if (text.contains("--Type") || text.contains("--More"))
            text = PAGER.matcher(text).replaceAll("");
        if (text.contains(" <http")) text = LINK.matcher(text).replaceAll("");
        if (text.contains("\\t")) text = text.replace("\\t", " ");
        return plainCharacters(text);
    }

    private static String unescapeHtml(String text) {
        return text.replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&quot;", "\"")
                .replace("&#39;", "'")
                .replace("&nbsp;", " ")
                .replace("&amp;", "&");
    }

    private static String plainCharacters(String text) {
        int first = 0;
        while (first < text.length() && text.charAt(first) >= ' ' && text.charAt(first) < 0x7f) first++;
        if (first == text.length()) return text;
        StringBuilder plain = new StringBuilder(text.length()).append(text, 0, first);
        for (int i = first; i < text.length(); i++) {
            switch (text.charAt(i)) {
                case '\0', '\ufeff', '\u200b', '\u00ad' -> {}
                case '\u00a0', '\u202f', '\u2009', '\u3000' -> plain.append(' ');
                case '\u2018', '\u2019' -> plain.append('\'');
                case '\u201c', '\u201d' -> plain.append('"');
                case '\u2013', '\u2212' -> plain.append('-');
                case '\u2026' -> plain.append("...");
                default -> plain.append(text.charAt(i));
            }
        }
        return plain.toString();
    }

    /** Splits a line that holds several: by escaped line breaks, or where a launcher began another rank's line. */
    static List<String> split(String text) {
        if (text.contains("\\n") || text.contains("<br") || text.contains("#012"))
            return List.of(LINE_BREAK.split(text));
        int label = text.indexOf("<std");
        boolean glued = label >= 0 && text.indexOf("<std", label + 1) >= 0;
        return glued ? List.of(BEFORE_LABEL.split(text)) : List.of(text);
    }
}
