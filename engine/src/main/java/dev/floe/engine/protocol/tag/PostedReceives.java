package dev.floe.engine.protocol.tag;

import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.MatchTable;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.OperationQueue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receives that wait for a message. A message goes to the earliest that matches it. Those with the same mask and
 * kind of source share a table, so a match costs one look-up for each such pattern in use, at any depth.
 */
final class PostedReceives implements OperationQueue {
    private static final int MAX_IDLE_PATTERNS = 8;

    private Pattern[] patterns = {};
    // A receive that waits alone needs no table. It joins one when a second is posted.
    private @Nullable Operation sole;
    private long posted;
    private int size;

    private static final class Pattern extends MatchTable<Operation> {
        final SourceFilter sources;
        final long mask;

        Pattern(SourceFilter sources, long mask) {
            this.sources = sources;
            this.mask = mask;
        }
    }

    boolean isEmpty() {
        return size == 0;
    }

    void add(Operation receive) {
        receive.postOrder = posted++;
        receive.queue = this;
        if (size++ == 0) {
            sole = receive;
            return;
        }
        if (sole != null) index(sole);
        sole = null;
        index(receive);
    }

    private void index(Operation receive) {
        SourceFilter sources = SourceFilter.of(receive.channel, receive.members);
        Pattern table = tableFor(sources, receive.mask);
        if (receive.matchEntry == null) receive.matchEntry = new MatchTable.Entry<>(receive, table);
        table.add(receive.matchEntry, sources.key(receive.context, receive.peer), receive.tag & receive.mask);
    }

    private Pattern tableFor(SourceFilter sources, long mask) {
        for (Pattern pattern : patterns) {
            if (pattern.sources == sources && pattern.mask == mask) return pattern;
        }
        return addPattern(new Pattern(sources, mask));
    }

    private Pattern addPattern(Pattern added) {
        List<Pattern> kept = new ArrayList<>(List.of(patterns));
        if (kept.size() >= MAX_IDLE_PATTERNS) kept.removeIf(Pattern::isEmpty);
        kept.add(added);
        patterns = kept.toArray(Pattern[]::new);
        return added;
    }

    @Nullable
    Operation find(int context, Channel from, long tag) {
        if (sole != null) return SourceFilter.matches(sole, from, context, tag) ? sole : null;
        Operation earliest = null;
        for (Pattern pattern : patterns) {
            if (pattern.isEmpty() || !pattern.sources.admits(from)) continue;
            Operation found = pattern.first(pattern.sources.key(context, from.number()), tag & pattern.mask);
            if (found != null && (earliest == null || found.postOrder < earliest.postOrder)) earliest = found;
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
        if (sole != null) sole = null;
        else if (receive.matchEntry != null) receive.matchEntry.leaveAll();
        receive.queue = null;
        if (--size == 0 && patterns.length > MAX_IDLE_PATTERNS) patterns = new Pattern[0];
    }
}
