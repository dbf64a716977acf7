package dev.floe.probes.crash.stack;

import java.util.ArrayList;
import java.util.List;

/** One frame, or a recursion folded into its cycle. {@code depth} counts the frames that it stands for. */
public record FoldedFrames(List<Frame> cycle, int depth) {
    private static final int MAX_CYCLE = 32;
    private static final int FEWEST_ROUNDS = 3;

    public static List<FoldedFrames> fold(List<Frame> frames) {
        List<String> calls = frames.stream().map(Frame::identity).toList();
        List<FoldedFrames> runs = new ArrayList<>();
        int start = 0;
        while (start < frames.size()) {
            int period = 1;
            int end = start + 1;
            for (int candidate = 1;
                    candidate <= MAX_CYCLE && start + candidate * FEWEST_ROUNDS <= calls.size();
                    candidate++) {
                int reach = start + candidate;
                while (reach < calls.size() && calls.get(reach).equals(calls.get(reach - candidate))) reach++;
                if (reach - start >= candidate * FEWEST_ROUNDS && reach > end) {
                    period = candidate;
                    end = reach;
                }
            }
            add(runs, frames.subList(start, start + period), frames.subList(start, end));
            start = end;
        }
        return runs;
    }

    /** Where frames are missing from the middle of a recursion, its two ends still make one run. */
    private static void add(List<FoldedFrames> runs, List<Frame> cycle, List<Frame> all) {
        FoldedFrames run = new FoldedFrames(cycle, span(all.getFirst(), all.getLast(), all.size()));
        FoldedFrames last = runs.isEmpty() ? null : runs.getLast();
        if (last != null && last.isRecursion() && cycle.stream().allMatch(last::calls)) {
            runs.set(
                    runs.size() - 1,
                    new FoldedFrames(last.cycle, span(last.cycle.getFirst(), all.getLast(), last.depth + run.depth)));
        } else {
            runs.add(run);
        }
    }

    private static int span(Frame first, Frame last, int seen) {
        return first.number() == Frame.UNKNOWN ? seen : Math.max(seen, last.number() - first.number() + 1);
    }

    private boolean calls(Frame frame) {
        return cycle.stream().anyMatch(own -> own.identity().equals(frame.identity()));
    }

    public boolean isRecursion() {
        return depth > 1;
    }

    /** Equal for equal cycles, however deep they went and wherever in the cycle the stack ran out. */
    public String identity() {
        if (!isRecursion()) return cycle.getFirst().identity();
        return cycle.stream().map(Frame::identity).sorted().toList().toString();
    }
}
