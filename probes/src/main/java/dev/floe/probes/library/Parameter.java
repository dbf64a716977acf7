package dev.floe.probes.library;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A setting of some library, in the one shape that listings, the shell and the TUI use for all of them.
 *
 * @param source {@code default}, {@code environment} or {@code file}, which may be followed by the place
 * @param type in the library's own words
 * @param level 1 to 9; a library without levels has 1, and 9 for what it hides
 * @param scope as in MPI_T, in lower case
 * @param hidden whether the library's own tool leaves it out unless asked
 * @param synonyms other names that set it; for UCX, the general names that it inherits from, nearest first
 */
public record Parameter(
        String name,
        String value,
        String source,
        String type,
        int level,
        String scope,
        String framework,
        String component,
        String help,
        List<Choice> choices,
        boolean hidden,
        boolean deprecated,
        List<String> synonyms,
        @Nullable String synonymOf)
        implements Serializable {

    /** One of the values of an enumeration. */
    public record Choice(long number, String name) implements Serializable {}

    Parameter withSource(String other) {
        return new Parameter(
                name,
                value,
                other,
                type,
                level,
                scope,
                framework,
                component,
                help,
                choices,
                hidden,
                deprecated,
                synonyms,
                synonymOf);
    }

    /** The search of listings: whether a name holds the text, in any case. */
    public static boolean contains(String name, String text) {
        return name.toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT));
    }

    /** UCX and libfabric have no frameworks, so the word after their prefix stands in: {@code tcp} for UCX_TCP_NODELAY. */
    static String groupOf(String name) {
        String[] words = name.split("_");
        return words[Math.min(1, words.length - 1)].toLowerCase(Locale.ROOT);
    }
}
