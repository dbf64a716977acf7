package dev.floe.engine.text;

import java.util.List;
import java.util.StringJoiner;

/** Words for {@code /bin/sh}. */
public final class Shell {
    private Shell() {}

    /** Quotes a word, unless the shell would leave it alone anyway. */
    public static String quote(String word) {
        boolean plain = !word.isEmpty();
        for (int i = 0; i < word.length(); i++) {
            char c = word.charAt(i);
            plain &= (c < 128 && Character.isLetterOrDigit(c)) || "_-+=:,./@%".indexOf(c) >= 0;
        }
        return plain ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    public static String join(List<String> words) {
        StringJoiner line = new StringJoiner(" ");
        for (String word : words) line.add(quote(word));
        return line.toString();
    }
}
