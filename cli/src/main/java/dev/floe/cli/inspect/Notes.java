package dev.floe.cli.inspect;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.Gap;
import java.io.PrintWriter;
import java.util.List;

/** What the commands say on standard error about things that they could not read. */
final class Notes {
    private static final int MAX_SHOWN = 20;

    private Notes() {}

    static void gaps(List<Gap> gaps, PrintWriter err) {
        print(gaps.stream().map(Gap::describe).toList(), err);
    }

    static void print(List<String> notes, PrintWriter err) {
        notes.stream().limit(MAX_SHOWN).forEach(note -> err.println("floe: " + Text.printable(note)));
        if (notes.size() > MAX_SHOWN) err.println("floe: and " + (notes.size() - MAX_SHOWN) + " more like these");
        err.flush();
    }
}
