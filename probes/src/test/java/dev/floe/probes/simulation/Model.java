package dev.floe.probes.simulation;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.wire.Frames;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** MPI's matching rules on plain lists. Of the frames it learns only when a message's first one leaves and arrives. */
final class Model {
    // The least credit is 8 offers, and it is returned in twos.
    private static final int MIN_OFFERS_TO_HOLD = 7;

    private final List<Tagged.Send> unsent = new ArrayList<>();
    private final List<Tagged.Send> unexpected = new ArrayList<>();
    private final List<Tagged.Receive> posted = new ArrayList<>();

    // Collectives are judged by their results. Their offers take the same credit, so they are counted by sender and
    // receiver.
    private final Map<List<Integer>, Integer> offersOfCollectives = new HashMap<>();

    static void require(boolean holds, String complaint) {
        if (!holds) throw new AssertionError(complaint);
    }

    void send(Tagged.Send message) {
        unsent.add(message);
    }

    /** Gives what must be run when this frame arrives. */
    Runnable noteDeparture(int from, int to, int header, MemorySegment payload) {
        int kind = Frames.kind(header);
        if (kind != Frames.TAG_EAGER && kind != Frames.TAG_OFFER && kind != Frames.TAG_WITHDRAW) return () -> {};
        if (Frames.number(header) != 0) {
            if (kind == Frames.TAG_OFFER) offersOfCollectives.merge(List.of(from, to), 1, Integer::sum);
            return () -> {};
        }
        long offer = kind == Frames.TAG_EAGER ? 0 : payload.get(ValueLayout.JAVA_LONG_UNALIGNED, 0);
        if (kind == Frames.TAG_WITHDRAW)
            return () -> unexpected.removeIf(each -> each.goes(from, to) && each.offer == offer);
        Tagged.Send message = take(unsent, each -> each.goes(from, to));
        require(message != null, "a message left that nobody sent");
        message.offer = offer;
        message.left = true;
        return () -> arrive(message);
    }

    /** Fails the send whose first frame this would be, if it is one. */
    boolean doomDeparture(int from, int to, int header) {
        if (header != Frames.TAG_EAGER && header != Frames.TAG_OFFER) return false;
        take(unsent, each -> each.goes(from, to)).doom(RequestException.Kind.NO_MEMORY);
        return true;
    }

    /** A send may stay with its sender only behind offers that nothing matches, and while no receive waits for that rank. */
    boolean mayHold(int from, int to) {
        long offers = unexpected.stream()
                .filter(each -> each.goes(from, to) && each.offer != 0)
                .count();
        return offers + offersOfCollectives.getOrDefault(List.of(from, to), 0) >= MIN_OFFERS_TO_HOLD
                && posted.stream().noneMatch(each -> each.node.rank() == to && each.listensTo(from));
    }

    private void arrive(Tagged.Send message) {
        Tagged.Receive receive = take(posted, each -> each.matches(message));
        if (receive == null) unexpected.add(message);
        else receive.bind(message);
    }

    void post(Tagged.Receive receive) {
        Tagged.Send message = take(unexpected, receive::matches);
        if (message == null) posted.add(receive);
        else receive.bind(message);
    }

    void forget(Call call) {
        unsent.removeIf(call::equals);
        posted.removeIf(call::equals);
    }

    List<Tagged.Send> unexpectedAt(int rank) {
        return unexpected.stream().filter(message -> message.peer == rank).toList();
    }

    private static <T> T take(List<T> list, Predicate<T> wanted) {
        for (int i = 0; i < list.size(); i++) {
            if (wanted.test(list.get(i))) return list.remove(i);
        }
        return null;
    }
}
