package dev.floe.cli.interactive;

import java.util.List;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.Parser.ParseContext;
import org.jline.reader.impl.DefaultParser;

/** Splits lines into words, with a Unix shell's quotes and comments. */
final class Words {
    private static final Parser STRICT =
            new DefaultParser().eofOnUnclosedQuote(true).eofOnEscapedNewLine(true);

    private Words() {}

    /** The words of a command. One that was pasted with its {@code $ floe} is the same command. */
    static List<String> of(String line) {
        String plain = plain(line);
        if (plain.isEmpty()) return List.of();
        return STRICT.parse(plain, plain.length(), ParseContext.ACCEPT_LINE).words();
    }

    /** The command that a line names, even if the rest of it cannot be read. */
    static String command(String line) {
        return plain(line).split("\\s", 2)[0];
    }

    private static String plain(String line) {
        return withoutComment(line.replace('\u00a0', ' ').replace("\ufeff", ""))
                .strip()
                .replaceFirst("^(\\$\\s+)?(\\./)?floe\\s+", "");
    }

    /** The words of an unfinished line. The last one is the word that is being typed, and may be empty. */
    static List<String> unfinished(String line) {
        ParsedLine parsed = new DefaultParser().parse(line, line.length(), ParseContext.COMPLETE);
        return parsed.words().subList(0, parsed.wordIndex() + 1);
    }

    private static String withoutComment(String line) {
        char quote = 0;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (c == '\\') i++;
            else if (c == quote) quote = 0;
            else if (quote == 0 && (c == '\'' || c == '"')) quote = c;
            else if (quote == 0 && c == '#' && (i == 0 || Character.isWhitespace(line.charAt(i - 1))))
                return line.substring(0, i);
        }
        return line;
    }
}
