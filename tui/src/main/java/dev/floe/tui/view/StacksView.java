package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.debug.RankStacks;
import dev.floe.probes.debug.StackTree;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Grouping;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The ranks' stacks, merged. They are taken only on request, because that pauses the ranks' threads. */
final class StacksView extends View {
    private final Navigation place;
    private final Page page = new Page("Stacks, outermost call first", this::write);
    private CompletableFuture<List<RankStacks>> stacks = new CompletableFuture<>();
    private boolean everything;

    StacksView(Navigation place) {
        this.place = place;
    }

    @Override
    void enter() {
        String jobId = place.watched().job().id();
        List<ProcessState> shown = place.processes();
        stacks = place.load(() -> place.poller.stacks(jobId, shown));
    }

    @Override
    public List<Line> draw(int width, int height) {
        page.filter = filter;
        return page.draw(width, height);
    }

    private void write(TextPane pane) {
        if (!stacks.isDone()) pane.add(Line.of("Taking the stacks…", TextStyle.DIM));
        else if (stacks.isCompletedExceptionally())
            pane.text(String.valueOf(stacks.exceptionNow().getMessage()), TextStyle.BAD);
        else writeTrees(pane);
    }

    private void writeTrees(TextPane pane) {
        Map<String, List<Integer>> notes = Grouping.by(stacks.resultNow().stream(), RankStacks::note, RankStacks::rank);
        notes.remove("");
        notes.forEach((note, ranks) -> pane.text(Text.ranks(ranks) + ": " + note, TextStyle.WARNING));
        for (StackTree tree : StackTree.merge(stacks.resultNow(), everything)) {
            if (!pane.lines().isEmpty()) pane.add(Line.EMPTY);
            pane.add(Line.of("thread " + tree.thread() + "  ", TextStyle.BOLD)
                    .plus(Text.ranks(tree.ranks()), TextStyle.TITLE));
            add(tree, "", pane);
        }
        if (pane.lines().isEmpty())
            pane.add(Line.of("No thread is in the program's code. 'a' shows all threads.", TextStyle.DIM));
    }

    private static void add(StackTree tree, String indent, TextPane pane) {
        for (String frame : tree.frames()) {
            int place = frame.indexOf('(') < 0 ? frame.length() : frame.indexOf('(');
            pane.add(Line.of(indent, TextStyle.BORDER)
                    .plus(frame.substring(0, place))
                    .plus(frame.substring(place), TextStyle.DIM));
        }
        if (!tree.faulted().isEmpty()) {
            pane.add(Line.of(indent, TextStyle.BORDER)
                    .plus("↑ " + Text.ranks(tree.faulted()) + " failed here", TextStyle.BAD));
        }
        for (int i = 0; i < tree.branches().size(); i++) {
            StackTree branch = tree.branches().get(i);
            boolean last = i == tree.branches().size() - 1;
            pane.add(Line.of(indent + (last ? "└─ " : "├─ "), TextStyle.BORDER)
                    .plus(Text.ranks(branch.ranks()), TextStyle.TITLE));
            add(branch, indent + (last ? "   " : "│  "), pane);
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
