package dev.floe.engine.protocol.tag;

import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Holder;
import dev.floe.engine.protocol.MatchTable;
import dev.floe.engine.protocol.Operation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receives that wait for a message. A message goes to the earliest that matches it. Those with the same mask and
 * kind of source share a table, so a match costs one look-up for each such pattern in use, at any depth.
 */
final class PostedReceives implements Holder {
    private static final int MAX_IDLE_PATTERNS = 8;

    private final List<Pattern> patterns = new ArrayList<>();
    private long posted;
    private int size;

    private record Pattern(Sources sources, long mask, MatchTable table) {}

    boolean isEmpty() {
        return size == 0;
    }

    void add(Operation receive) {
        receive.scratch = posted++;
        receive.holder = this;
        size++;
        Sources sources = Sources.of(receive.channel, receive.members);
        tableFor(sources, receive.mask)
                .add(receive, sources.key(receive.context, receive.peer), receive.tag & receive.mask);
    }

    private MatchTable tableFor(Sources sources, long mask) {
        for (int i = 0; i < patterns.size(); i++) {
            Pattern pattern = patterns.get(i);
            if (pattern.sources == sources && pattern.mask == mask) return pattern.table;
        }
        if (patterns.size() >= MAX_IDLE_PATTERNS) patterns.removeIf(pattern -> pattern.table.isEmpty());
        patterns.add(new Pattern(sources, mask, new MatchTable()));
        return patterns.getLast().table;
    }

    @Nullable
    Operation find(int context, Channel from, long tag) {
        Operation earliest = null;
        for (int i = 0; i < patterns.size(); i++) {
            Pattern pattern = patterns.get(i);
            if (pattern.table.isEmpty() || !pattern.sources.admits(from)) continue;
            Operation found = pattern.table.first(pattern.sources.key(context, from.number()), tag & pattern.mask);
            if (found != null && (earliest == null || found.scratch < earliest.scratch)) earliest = found;
        }
        return earliest;
    }

    @Nullable
    Operation take(int context, Channel from, long tag) {
        Operation found = find(context, from, tag);
        if (found != null) remove(found);
        return found;
    }

    @Override
    public void remove(Operation receive) {
        MatchTable.removeFromAll(receive);
        receive.holder = null;
        if (--size == 0 && patterns.size() > MAX_IDLE_PATTERNS) patterns.clear();
    }
}
