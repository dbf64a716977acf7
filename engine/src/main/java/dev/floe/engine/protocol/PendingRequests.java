package dev.floe.engine.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pending requests of one peer, or those from any source, linked through the requests. One that is done leaves
 * only when the list is next read or the object serves another peer, so a steady conversation never changes a link.
 */
final class PendingRequests {
    private @Nullable Operation first;

    @SuppressWarnings("ReferenceEquality")
    void add(Operation request) {
        if (request.list == this) return;
        remove(request);
        request.list = this;
        request.nextInList = first;
        if (first != null) first.previousInList = request;
        first = request;
    }

    /** Takes a request out of whichever list it is in. */
    static void remove(Operation request) {
        PendingRequests list = request.list;
        if (list == null) return;
        Operation before = request.previousInList;
        Operation after = request.nextInList;
        if (before == null) list.first = after;
        else before.nextInList = after;
        if (after != null) after.previousInList = before;
        request.list = null;
        request.previousInList = null;
        request.nextInList = null;
    }

    /** A copy, so that the caller may fail them. */
    List<Operation> pending() {
        List<Operation> found = new ArrayList<>();
        for (Operation each = first, next; each != null; each = next) {
            next = each.nextInList;
            if (each.isUnderWay()) found.add(each);
            else remove(each);
        }
        return found.reversed();
    }
}
