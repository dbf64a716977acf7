package dev.floe.cli.interactive;

import dev.floe.engine.text.Text;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Colours a line as it is typed: a command or option that does not exist turns red before Enter. */
final class CommandHighlighter extends DefaultHighlighter {
    private static final Pattern PIECE = Pattern.compile("\\s+|#.*|\"[^\"]*\"?|'[^']*'?|\\S+");
    private static final AttributedStyle PLAIN = AttributedStyle.DEFAULT;
    private static final AttributedStyle WRONG = PLAIN.foreground(AttributedStyle.RED);

    private final Map<String, CommandLine> commands;

    CommandHighlighter(CommandLine root) {
        commands = root.getSubcommands();
    }

    @Override
    public AttributedString highlight(LineReader reader, String buffer) {
        boolean special =
                reader.getSearchTerm() != null || !Text.printable(buffer).equals(buffer);
        if (special) return super.highlight(reader, buffer);
        AttributedStringBuilder line = new AttributedStringBuilder();
        CommandSpec command = null;
        for (Matcher pieces = PIECE.matcher(buffer); pieces.find(); ) {
            String piece = pieces.group();
            boolean takesCommand = command == null || Set.of("watch", "help").contains(command.name());
            CommandLine named = takesCommand ? commands.get(piece) : null;
            if (named != null) command = named.getCommandSpec();
            line.styled(named != null ? PLAIN.bold().foreground(AttributedStyle.GREEN) : style(command, piece), piece);
        }
        return line.toAttributedString();
    }

    private AttributedStyle style(@Nullable CommandSpec command, String piece) {
        if (piece.isBlank() || piece.equals("floe")) return PLAIN;
        if (piece.startsWith("#")) return PLAIN.faint();
        if (command == null) return beginsAny(piece, commands.keySet()) ? PLAIN : WRONG;
        if (piece.startsWith("\"") || piece.startsWith("'")) return PLAIN.foreground(AttributedStyle.MAGENTA);
        if (!piece.matches("--?[a-zA-Z].*")) return PLAIN;
        boolean known = !piece.startsWith("--")
                || beginsAny(piece.replaceFirst("=.*", ""), command.optionsMap().keySet());
        return known ? PLAIN.foreground(AttributedStyle.CYAN) : WRONG;
    }

    private static boolean beginsAny(String piece, Set<String> words) {
        return words.stream().anyMatch(word -> word.startsWith(piece));
    }
}
