package dev.floe.tui.draw;

/**
 * What a terminal can show.
 *
 * @param colours 0, 8 or 256
 */
public record TerminalAbilities(int colours, boolean ascii) {
    private static final String GLYPHS = "─│╭╮╰╯├└┃▁▂▃▄▅▆▇█░▒▓■·●…▲▼›→←↑↓";
    private static final String IN_ASCII = "-|++++|`#__.,-=*#:+%#.*~^v>><^v";

    String spell(String text) {
        if (!ascii) return text;
        char[] letters = text.toCharArray();
        StringBuilder spelled = new StringBuilder();
        for (char letter : letters) {
            int glyph = GLYPHS.indexOf(letter);
            if (letter <= '~') spelled.append(letter);
            else spelled.append(glyph >= 0 ? String.valueOf(IN_ASCII.charAt(glyph)) : "?".repeat(Line.columns(letter)));
        }
        return spelled.toString();
    }

    /** The line without its styles. */
    public String text(Line line) {
        return spell(line.text()).stripTrailing();
    }
}
