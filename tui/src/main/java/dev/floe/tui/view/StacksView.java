package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.debug.RankStacks;
import dev.floe.probes.debug.StackTree;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The ranks' stacks, merged. They are taken only on request, because that pauses the ranks' threads. */
final class StacksView extends View {
    private final Context context;
    private final Page page = new Page("Stacks, outermost call first", this::lines);
    private CompletableFuture<List<RankStacks>> stacks = new CompletableFuture<>();
    private boolean everything;

    StacksView(Context context) {
        this.context = context;
    }

    @Override
    public void enter() {
        stacks = context.stacks();
    }

    @Override
    public List<Line> draw(int width, int height) {
        page.filter = filter;
        return page.draw(width, height);
    }

    private List<Line> lines(int width) {
        if (!stacks.isDone()) return List.of(Line.of("Taking the stacks…", TextStyle.DIM));
        if (stacks.isCompletedExceptionally())
            return Line.wrap(String.valueOf(stacks.exceptionNow().getMessage()), TextStyle.BAD, width);
        List<Line> lines = new ArrayList<>();
        Map<String, List<Integer>> notes = new LinkedHashMap<>();
        for (RankStacks rank : stacks.resultNow()) {
            if (!rank.note().isEmpty())
                notes.computeIfAbsent(rank.note(), _ -> new ArrayList<>()).add(rank.rank());
        }
        notes.forEach(
                (note, ranks) -> lines.addAll(Line.wrap(Text.ranks(ranks) + ": " + note, TextStyle.WARNING, width)));
        for (StackTree tree : StackTree.merge(stacks.resultNow(), everything)) {
            if (!lines.isEmpty()) lines.add(Line.EMPTY);
            lines.add(Line.of("thread " + tree.thread() + "  ", TextStyle.BOLD)
                    .plus(Text.ranks(tree.ranks()), TextStyle.TITLE));
            add(tree, "", lines);
        }
        if (lines.isEmpty())
            lines.add(Line.of("No thread is in the program's code. 'a' shows all threads.", TextStyle.DIM));
        return lines;
    }

    private static void add(StackTree tree, String indent, List<Line> lines) {
        for (String frame : tree.frames()) {
            int place = frame.indexOf('(') < 0 ? frame.length() : frame.indexOf('(');
            lines.add(Line.of(indent, TextStyle.BORDER)
                    .plus(frame.substring(0, place))
                    .plus(frame.substring(place), TextStyle.DIM));
        }
        if (!tree.faulted().isEmpty()) {
            lines.add(Line.of(indent, TextStyle.BORDER)
                    .plus("↑ " + Text.ranks(tree.faulted()) + " failed here", TextStyle.BAD));
        }
        for (int i = 0; i < tree.branches().size(); i++) {
            StackTree branch = tree.branches().get(i);
            boolean last = i == tree.branches().size() - 1;
            lines.add(Line.of(indent + (last ? "└─ " : "├─ "), TextStyle.BORDER)
                    .plus(Text.ranks(branch.ranks()), TextStyle.TITLE));
            add(branch, indent + (last ? "   " : "│  "), lines);
        }
    }

    @Override
    public boolean press(String key) {
        if (key.equals("a")) everything = !everything;
        else if (key.equals("u") && stacks.isDone()) enter();
        else return page.press(key);
        return true;
    }

    @Override
    public List<String> hints() {
        return List.of("u take again", everything ? "a fewer frames" : "a all frames", "/ filter");
    }
}
