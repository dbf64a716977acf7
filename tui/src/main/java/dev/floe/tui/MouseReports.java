package dev.floe.tui;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.input.CharacterPattern;
import com.googlecode.lanterna.input.MouseAction;
import com.googlecode.lanterna.input.MouseActionType;
import dev.floe.probes.calls.Matching;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads xterm's SGR reports of the mouse, such as {@code ESC [ < 0 ; 12 ; 5 M}. Lanterna knows only the older kind,
 * which fails beyond column 95 on many terminals.
 */
final class MouseReports implements CharacterPattern {
    static final String ON = "\u001b[?1000h\u001b[?1006h";
    static final String OFF = "\u001b[?1006l\u001b[?1000l";

    private static final Pattern REPORT = Pattern.compile("\u001b\\[<(\\d{1,3});(\\d{1,5});(\\d{1,5})([Mm])");
    private static final int MODIFIER_BITS = 4 | 8 | 16;
    private static final int WHEEL_UP = 64;
    private static final int WHEEL_DOWN = 65;

    @Override
    @SuppressWarnings("JdkObsolete") // The input is a stream, so a report may not be whole yet.
    public @Nullable Matching match(List<Character> sequence) {
        StringBuilder text = new StringBuilder();
        sequence.forEach(text::append);
        Matcher report = REPORT.matcher(text);
        if (!report.matches()) return report.hitEnd() ? Matching.NOT_YET : null;
        int button = Integer.parseInt(report.group(1)) & ~MODIFIER_BITS;
        MouseActionType type = switch (button) {
            case WHEEL_UP -> MouseActionType.SCROLL_UP;
            case WHEEL_DOWN -> MouseActionType.SCROLL_DOWN;
            default -> report.group(4).equals("M") ? MouseActionType.CLICK_DOWN : MouseActionType.CLICK_RELEASE;
        };
        TerminalPosition position =
                new TerminalPosition(Integer.parseInt(report.group(2)) - 1, Integer.parseInt(report.group(3)) - 1);
        return new Matching(new MouseAction(type, button + 1, position));
    }
}
