package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import java.util.List;
import java.util.Optional;

/** Gives each frame that begins {@code #3} to gdb, or to the stack that AddressSanitizer or gfortran announced. */
final class HashFrames implements LogFormat {
    private static final int MAX_GAP = 60;

    private final Gdb gdb;
    private final OpenTraces announced;
    private final LiveStacks live;

    HashFrames(Gdb gdb, OpenTraces announced, LiveStacks live) {
        this.live = live;
        this.gdb = gdb;
        this.announced = announced;
    }

    @Override
    public List<String> cues() {
        return List.of("#0 0x", "#00 0x", "#000 0x", "#0000 0x", "#00000 0x", "#000000 0x", "<signal handler", "(gdb)");
    }

    @Override
    public List<Rule> rules() {
        return List.of(Rule.at("#0", HashFrame.START, hit -> HashFrame.read(hit).ifPresent(frame -> add(frame, hit))));
    }

    private void add(HashFrame read, RuleMatch hit) {
        Frame frame = read.frame();
        if (read.hasArguments()) {
            live.add(frame, hit);
            gdb.add(frame, hit);
            return;
        }
        Optional<Trace> trace = announced
                .expecting(frame, hit)
                .or(() -> announced.continuing(frame, hit).filter(begun -> hit.line() - begun.lastLine < MAX_GAP));
        if (trace.filter(Trace::isWanted).isEmpty()) live.add(frame, hit);
        if (trace.isPresent()) trace.get().add(frame, hit);
        else if (gdb.expects(frame, hit)) gdb.add(frame, hit);
        else announced.open(Trace.ignored(Reporter.ASAN, hit)).add(frame, hit);
    }
}
