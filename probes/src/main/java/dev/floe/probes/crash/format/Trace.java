package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import java.util.ArrayList;
import java.util.List;

/** A stack that is still being read. */
final class Trace {
    private static final int MAX_FRAMES = 1024;
    private static final int RECENT = 32;

    final Reporter format;
    final int rank;
    final List<Frame> frames = new ArrayList<>();
    long lastLine;
    private int nextNumber;
    private boolean wanted = true;

    Trace(Reporter format, RuleMatch hit) {
        this.format = format;
        rank = hit.rank();
        lastLine = hit.line();
    }

    /** A stack that is followed only so that its frames end up nowhere else. */
    static Trace ignored(Reporter format, RuleMatch hit) {
        Trace trace = new Trace(format, hit);
        trace.wanted = false;
        return trace;
    }

    void add(Frame frame, RuleMatch hit) {
        int number = frame.number() == Frame.UNKNOWN ? nextNumber : frame.number();
        nextNumber = number + 1;
        lastLine = hit.line();
        if (!wanted) return;
        // Only runaway recursion gets this deep, and its two ends say everything.
        if (frames.size() == MAX_FRAMES)
            frames.subList(MAX_FRAMES / 2, MAX_FRAMES * 3 / 4).clear();
        frames.add(frame.numbered(number));
    }

    boolean isWanted() {
        return wanted;
    }

    int nextNumber() {
        return nextNumber;
    }

    /** How close the frame lies to this process's other frames. An equal address says nothing: ranks may share it. */
    long distanceTo(Frame frame) {
        long nearest = Long.MAX_VALUE;
        for (Frame own : recent()) {
            if (own.pc() > 0 && frame.pc() > 0 && own.pc() != frame.pc())
                nearest = Math.min(nearest, Math.abs(own.pc() - frame.pc()));
        }
        return nearest;
    }

    /** Whether this process has the frame's library at another address. */
    boolean contradicts(Frame frame) {
        if (frame.module() == null || frame.pc() <= 0) return false;
        for (Frame own : recent()) {
            if (!frame.module().equals(own.module()) || own.pc() <= 0) continue;
            boolean basesKnown = own.offset() != Frame.UNKNOWN && frame.offset() != Frame.UNKNOWN;
            if (basesKnown
                    ? own.pc() - own.offset() != frame.pc() - frame.offset()
                    : Math.abs(own.pc() - frame.pc()) > 1L << 32) return true;
        }
        return false;
    }

    private List<Frame> recent() {
        return frames.subList(Math.max(0, frames.size() - RECENT), frames.size());
    }
}
