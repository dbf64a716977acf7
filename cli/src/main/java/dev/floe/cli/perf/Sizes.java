package dev.floe.cli.perf;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Text;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Settings;
import dev.floe.engine.variable.Variable;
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
        Registry registry = new Registry(Settings.NONE.withCommandLine("size", text));
        Variable<Long> size = Variable.size("size", "8").range(0, LARGEST).declareIn(registry);
        if (!registry.check().errors().isEmpty()) {
            throw new FloeException("'" + text + "' is no message size. Write 8, 64k or 1m, up to "
                    + Text.bytes(LARGEST) + ", or a sweep such as 8..1m.");
        }
        return size.get();
    }
}
