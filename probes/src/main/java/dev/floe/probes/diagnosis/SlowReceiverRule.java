package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.QueueEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A rank that takes its messages so slowly that its senders have to wait. */
final class SlowReceiverRule implements Rule {
    private static final long HELD_MILLIS = 200;

    @Override
    public List<Finding> apply(WaitGraph graph) {
        NavigableMap<Integer, NavigableMap<Integer, String>> sendersByReceiver = new TreeMap<>();
        for (RankView sender : graph.ranks()) {
            heldSends(graph, sender)
                    .forEach((receiver, evidence) -> sendersByReceiver
                            .computeIfAbsent(receiver, _ -> new TreeMap<>())
                            .put(sender.rank(), evidence));
        }
        List<Finding> findings = new ArrayList<>();
        sendersByReceiver.forEach((receiver, senders) -> graph.rank(receiver)
                .filter(view -> view.process().phase() == Phase.RUNNING)
                .ifPresent(view -> findings.add(finding(view, senders))));
        return findings;
    }

    // A receiver that is slow but moving leaves no old row, only a count that grows between two readings.
    private static Map<Integer, String> heldSends(WaitGraph graph, RankView sender) {
        Map<Integer, String> held = new HashMap<>();
        Optional<RankView> before = graph.earlier(sender.rank());
        sender.endpoints().forEach((peer, endpoint) -> {
            long earlier = before.map(view -> view.endpoints().get(peer))
                    .map(EndpointState::heldBack)
                    .orElse(endpoint.heldBack());
            if (endpoint.heldBack() > earlier)
                held.put(
                        peer,
                        "rank " + sender.rank() + " keeps being held back: " + Text.count(endpoint.heldBack(), "send")
                                + " so far");
        });
        for (QueueEntry entry : sender.queue()) {
            long age = sender.process().age(entry.since());
            if (isHeld(entry) && age >= HELD_MILLIS) {
                held.putIfAbsent(
                        entry.peer(),
                        "rank " + sender.rank() + " has had a send "
                                + (entry.step().equals("held-back") ? "held back" : "waiting for room in the link")
                                + " for " + Text.millis(age));
            }
        }
        for (Stall stall : sender.stalls()) {
            QueueEntry entry = stall.entry();
            if (stall.inJob() && entry != null && isHeld(entry)) held.put(entry.peer(), stall.describe());
        }
        return held;
    }

    static boolean isHeld(QueueEntry entry) {
        return entry.isSending()
                && (entry.step().equals("held-back") || entry.step().equals("link-full"));
    }

    private static Finding finding(RankView receiver, NavigableMap<Integer, String> senders) {
        List<String> evidence = new ArrayList<>();
        List<QueueEntry> unexpected =
                receiver.queue().stream().filter(QueueEntry::isUnexpected).toList();
        if (!unexpected.isEmpty()) {
            evidence.add("rank " + receiver.rank() + " lists " + Text.count(unexpected.size(), "unexpected message")
                    + " of "
                    + Text.bytes(
                            unexpected.stream().mapToLong(QueueEntry::bytes).sum()) + " in all; the oldest came "
                    + Text.millis(receiver.process().age(unexpected.getFirst().since())) + " ago");
        }
        evidence.addAll(senders.values());
        return Finding.waiting(
                "slow-receiver",
                receiver.rank(),
                "receives too slowly, and holds back " + Text.ranks(senders.keySet()),
                evidence,
                "Let it post its receives earlier or call into Floe more often; protocol_tag_unexpected_budget sets how far ahead a sender may get. 'floe stacks' shows what it does instead.");
    }
}
