package dev.floe.tui.draw;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class DrawTest {
    @Test
    void textFromATargetIsShownAsText() {
        assertThat(Line.of("a\u001b[2J\u009b\tb\n").text()).matches("[ -~]+").contains("[2J");
    }

    @Test
    void wideLettersKeepALineAtItsWidth() {
        Line line = Line.of("計算ジョブ 🚀 e\u0301");
        for (int width = 0; width < 20; width++) {
            assertThat(line.fit(width).width()).isEqualTo(width);
            assertThat(new TerminalAbilities(0, true).spell(line.fit(width).text()))
                    .hasSize(width);
        }
    }

    @Test
    void wrappingLosesNothing() {
        String text = "  one two three-four-five-six-seven 計算ジョブ計算ジョブ";
        for (int width = 5; width < 60; width++) {
            int limit = width;
            List<Line> lines = Line.wrap(text, TextStyle.PLAIN, width);
            assertThat(lines).allMatch(line -> line.width() <= limit);
            assertThat(lines.stream()
                            .map(Line::text)
                            .collect(Collectors.joining())
                            .replace(" ", ""))
                    .isEqualTo(text.replace(" ", ""));
        }
    }

    @Test
    void theSelectionFollowsItsRowAndStaysNearbyWhenTheRowGoes() {
        Columns<String> columns = new Columns<String>().text("NAME", name -> name);
        ScrollingTable<String> grid = new ScrollingTable<>(name -> name);
        grid.update(columns, List.of("a", "b", "c"), "", 80);
        grid.press("ArrowDown");
        grid.update(columns, List.of("x", "y", "a", "b", "c"), "", 80);
        assertThat(grid.selection()).contains("b");
        grid.update(columns, List.of("x", "y", "a", "c"), "", 80);
        assertThat(grid.selection()).contains("c");
        grid.press("Home");
        grid.update(columns, List.of("new", "x"), "", 80);
        assertThat(grid.selection()).contains("new");
    }

    @Test
    void whatTakesClicksMovesWithItsTextAndEndsWhereItIsCut() {
        List<String> clicked = new ArrayList<>();
        Line word = Line.of("計算").plus(Line.of("button").onClick(() -> clicked.add("button")));
        Line line = Line.of("> ").plus(word.fit(7)).plus("rest").onClick(() -> clicked.add("line"));

        for (int column : new int[] {5, 6, 7, 9, 13})
            line.actionAt(column, Input.Gesture.CLICK).ifPresent(Runnable::run);

        assertThat(clicked).containsExactly("line", "button", "button", "line");
    }

    @Test
    void aGaugeShowsItsFillAndItsPeak() {
        assertThat(Graphs.gauge(0.25, 0.75, 8, TextStyle.GOOD).text()).isEqualTo("■■···│··");
        assertThat(Graphs.sparkline(new double[] {0, 1, 500, 1000}, 6, TextStyle.GOOD)
                        .text())
                .isEqualTo("··_▁▃▆");
    }
}
