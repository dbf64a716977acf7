package dev.floe.tui;

import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import dev.floe.tui.view.Page;

/** The page that {@code ?} shows. */
final class Help {
    private static final int KEY_COLUMN = 16;
    private static final String TEXT = """
            Moving
            1-9 0 Tab|choose a view
            ↑ ↓ j k|move; also PgUp, PgDn, Home and End
            Enter Esc|drill down: jobs › job › rank, or a row in full; go back
            [ ]|narrow every view to the previous or the next rank
            Mouse|click a view, a key, a heading to sort, or a row to select
            |a second click opens the row; Shift and drag selects text
            Looking
            /|filter the rows
            s < > S|sort by the next or the previous column; reverse
            P M|Ranks: sort by CPU or by memory
            p Space + -|pause; read less often or more often
            w|why: every finding, with its evidence and advice
            f|the fault of a frozen or dead rank, with its source
            m|Traffic: bytes or messages, per second or in all
            l c o|Vars: level 3, 6 or 9; only changed ones; another library
            u a|Stacks: take them again; show all threads and frames
            Changing (asks first; --read-only forbids it)
            e|Vars: set the variable in the shown ranks; Events: record
            d|open a debugger on the rank, and come back afterwards
            r K|resume a frozen rank; kill the selected rank
            Leaving
            q Ctrl-C|quit; Ctrl-Z suspends, and Ctrl-L repaints
            """;

    private Help() {}

    static Page page() {
        return new Page("Keys", pane -> TEXT.lines().map(Help::line).forEach(pane::add));
    }

    private static Line line(String text) {
        int bar = text.indexOf('|');
        if (bar < 0) return Line.of(text, TextStyle.BOLD);
        return Line.of("  " + text.substring(0, bar), TextStyle.TITLE)
                .fit(KEY_COLUMN)
                .plus(text.substring(bar + 1));
    }
}
