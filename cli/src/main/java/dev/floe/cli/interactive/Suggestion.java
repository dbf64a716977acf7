package dev.floe.cli.interactive;

import dev.floe.engine.text.Text;

/** A word that could come next, with a few words on what it is. */
record Suggestion(String word, String meaning) {
    private static final int MAX_MEANING_LENGTH = 60;

    Suggestion {
        meaning = Text.printable(meaning.replaceFirst("(?s)(\\.\\s|\\.$|\\n|%n).*", ""));
        if (meaning.length() > MAX_MEANING_LENGTH) meaning = meaning.substring(0, MAX_MEANING_LENGTH - 3) + "...";
    }

    static Suggestion of(String word) {
        return new Suggestion(word, "");
    }

    Suggestion after(String prefix) {
        return new Suggestion(prefix + word, meaning);
    }
}
