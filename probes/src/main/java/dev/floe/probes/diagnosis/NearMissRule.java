package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A receive that waits beside a message which differs from it in just one thing. */
final class NearMissRule implements Rule {

    private static final int MAX_POLLED = 16;

    @Override
    public List<Finding> apply(WaitGraph graph) {
        List<Integer> ranks = new ArrayList<>();
        List<String> misses = new ArrayList<>();
        List<String> sites = new ArrayList<>();
        for (RankView view : graph.ranks()) {
            if (view.queue().stream().noneMatch(QueueEntry::isUnexpected)) continue;
            boolean stuck = graph.stuck(Certainty.POSSIBLE).containsKey(view.rank());
            Optional<String> miss = receives(view).stream()
                    .flatMap(receive -> miss(view, receive, stuck).stream())
                    .findFirst();
            if (miss.isEmpty()) continue;
            ranks.add(view.rank());
            misses.add(miss.get());
            view.stalls().forEach(stall -> sites.add(stall.describe()));
        }
        if (misses.isEmpty()) return List.of();
        List<String> evidence = new ArrayList<>(misses.subList(1, misses.size()));
        evidence.addAll(sites);
        return List.of(new Finding(
                "near-miss",
                Verdict.WAITING,
                ranks,
                misses.getFirst(),
                evidence,
                "If that message was meant for this receive, make the send and the receive agree."));
    }

    private static List<QueueEntry> receives(RankView view) {
        return view.queue().stream()
                .filter(entry ->
                        entry.isPosted() && isUsers(entry) && entry.step().equals(QueueEntry.UNMATCHED))
                .filter(entry -> view.stalls().isEmpty() ? isOld(view, entry) : mayAwait(view, entry))
                .limit(MAX_POLLED)
                .toList();
    }

    private static boolean mayAwait(RankView view, QueueEntry entry) {
        return view.stalls().stream()
                .anyMatch(stall -> stall.waiting().id() == 0 || stall.waiting().awaits(entry));
    }

    private static Optional<String> miss(RankView view, QueueEntry receive, boolean stuck) {
        List<QueueEntry> near = view.queue().stream()
                .filter(message -> message.isUnexpected() && isUsers(message) && differences(receive, message) == 1)
                .filter(message -> !view.stalls().isEmpty() || isOld(view, message))
                .toList();
        if (near.isEmpty()) return Optional.empty();
        // As in any halo exchange: one regular peer is late, and another is a step ahead with the same tag.
        boolean peerIsLate = !stuck && !view.stalls().isEmpty() && view.hasHeardFrom(receive.peer());
        return near.stream()
                .filter(message -> !peerIsLate || receive.acceptsSource(message.peer()))
                .min(Comparator.comparing(message -> !receive.acceptsSource(message.peer())))
                .map(message -> describe(view.process(), receive, message));
    }

    private static String describe(ProcessState process, QueueEntry receive, QueueEntry message) {
        boolean elsewhere = receive.context() != message.context();
        String sent = process.isNative() ? Phrases.onGroup(process, message) : " in another group";
        boolean isDead = process.phase() == Phase.DEAD;
        return "rank " + process.rank() + (isDead ? " waited for " : " waits for ") + Phrases.tag(receive) + " from "
                + Phrases.peer(receive)
                + (elsewhere ? Phrases.onGroup(process, receive) : "") + Phrases.origin(receive)
                + "; a message with " + Phrases.tag(message) + " from " + Phrases.peer(message)
                + Phrases.origin(message)
                + (elsewhere ? ", sent" + sent + "," : "")
                + (isDead ? " was there" : " has been there for " + Text.millis(process.age(message.since())));
    }

    private static int differences(QueueEntry receive, QueueEntry message) {
        return (receive.acceptsSource(message.peer()) ? 0 : 1)
                + (receive.acceptsTag(message.tag()) ? 0 : 1)
                + (receive.context() == message.context() ? 0 : 1);
    }

    private static boolean isUsers(QueueEntry entry) {
        return entry.isTagged() && !entry.isCollective();
    }

    private static boolean isOld(RankView view, QueueEntry entry) {
        return view.process().age(entry.since()) >= Stall.POLLED_MILLIS;
    }
}
