package dev.floe.engine.protocol.tag;

import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.OperationList;
import org.jspecify.annotations.Nullable;

/** The receives that wait for a message. A message goes to the earliest that matches it. */
final class PostedReceives {
    private final TagTable exact = new TagTable();
    private final OperationList masked = new OperationList();
    private long posted;

    boolean isEmpty() {
        return exact.size() == 0 && masked.isEmpty();
    }

    void add(Operation receive) {
        receive.scratch = posted++;
        if (receive.mask == -1) exact.add(receive);
        else masked.add(receive);
    }

    @Nullable
    Operation find(int context, int peer, long tag) {
        Operation found = exact.find(context, peer, tag);
        for (Operation each = masked.first(); each != null; each = each.next) {
            if (found != null && each.scratch > found.scratch) break;
            if (matches(each, context, peer, tag)) return each;
        }
        return found;
    }

    @Nullable
    Operation take(int context, int peer, long tag) {
        Operation found = find(context, peer, tag);
        if (found == null) return null;
        if (found.mask == -1) exact.remove(found);
        else masked.remove(found);
        return found;
    }

    static boolean matches(Operation receive, int context, int peer, long tag) {
        return receive.context == context
                && ((receive.tag ^ tag) & receive.mask) == 0
                && TagTable.sourcesAgree(receive.peer, peer);
    }
}
