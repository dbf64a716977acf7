package dev.floe.cli.perf;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Quantities;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code -s}: sizes as the variables spell them, and ranges that double from one to the other. */
final class Sizes {
    private static final long LARGEST = 1L << 36;

    private Sizes() {}

    static List<Long> parse(List<String> words) {
        List<Long> sizes = new ArrayList<>();
        for (String word : words) {
            String[] ends = word.split("\\.\\.|:", 2);
            long last = one(ends[ends.length - 1]);
            long first = one(ends[0]);
            if (first > last)
                throw new FloeException("The range '" + word + "' runs backwards. Write the smaller size first.");
            for (long size = first; size <= last; size = Math.max(1, size * 2)) sizes.add(size);
        }
        return sizes;
    }

    private static long one(String text) {
        return Quantities.size(text)
                .filter(size -> size <= LARGEST)
                .orElseThrow(() -> new FloeException("'" + text + "' is no message size. Write 8, 64k or 1m, up to "
                        + Text.bytes(LARGEST) + ", or a sweep such as 8..1m."));
    }
}
