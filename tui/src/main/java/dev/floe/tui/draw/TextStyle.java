package dev.floe.tui.draw;

import com.googlecode.lanterna.SGR;
import com.googlecode.lanterna.TextColor;
import com.googlecode.lanterna.TextColor.ANSI;
import java.util.EnumSet;

/** The role of a piece of text. Colours without a background are mid-tones, which read on black and on white. */
public enum TextStyle {
    PLAIN(-1, ANSI.DEFAULT, false),
    BOLD(-1, ANSI.DEFAULT, true),
    DIM(244, ANSI.DEFAULT, false),
    BORDER(243, ANSI.DEFAULT, false),
    ACCENT(32, ANSI.CYAN, false),
    TITLE(32, ANSI.CYAN, true),
    GOOD(35, ANSI.GREEN, false),
    WARNING(172, ANSI.YELLOW, false),
    BAD(167, ANSI.RED, true),
    FROZEN(134, ANSI.MAGENTA, true),
    BAR(253, 24, ANSI.BLUE, false),
    BAR_TITLE(231, 24, ANSI.BLUE, true),
    SELECTED(231, 25, ANSI.BLUE, true),
    CALM(231, 29, ANSI.GREEN, true),
    NOTICE(16, 179, ANSI.YELLOW, false),
    ALARM(231, 124, ANSI.RED, true),
    ICE(231, 91, ANSI.MAGENTA, true),
    HEAT_1(231, 60, ANSI.BLUE, false),
    HEAT_2(231, 31, ANSI.CYAN, false),
    HEAT_3(16, 72, ANSI.GREEN, false),
    HEAT_4(16, 185, ANSI.YELLOW, false),
    HEAT_5(16, 209, ANSI.RED, false);

    private final int foreground;
    private final int background;
    private final ANSI basic;
    private final boolean bold;

    TextStyle(int foreground, ANSI basic, boolean bold) {
        this(foreground, -1, basic, bold);
    }

    TextStyle(int foreground, int background, ANSI basic, boolean bold) {
        this.foreground = foreground;
        this.background = background;
        this.basic = basic;
        this.bold = bold;
    }

    boolean isHeat() {
        return compareTo(HEAT_1) >= 0;
    }

    TextColor foreground(int colours) {
        if (foreground < 0) return ANSI.DEFAULT;
        if (colours >= 256) return new TextColor.Indexed(foreground);
        if (background < 0) return basic;
        return basic == ANSI.YELLOW || basic == ANSI.GREEN || basic == ANSI.CYAN ? ANSI.BLACK : ANSI.WHITE;
    }

    TextColor background(int colours) {
        if (background < 0) return ANSI.DEFAULT;
        return colours >= 256 ? new TextColor.Indexed(background) : basic;
    }

    EnumSet<SGR> modifiers(int colours) {
        EnumSet<SGR> modifiers = EnumSet.noneOf(SGR.class);
        if (bold) modifiers.add(SGR.BOLD);
        if (colours == 0 && background >= 0 && !isHeat()) modifiers.add(SGR.REVERSE);
        return modifiers;
    }
}
