package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Wait;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;

/** Phrases that the rules share. */
final class Phrases {
    private Phrases() {}

    /** Gives {@code rank 3 is} or {@code ranks 0-2 are}. */
    static String ranks(Collection<Integer> ranks, String singular, String plural) {
        return Text.ranks(ranks) + " " + (new HashSet<>(ranks).size() == 1 ? singular : plural);
    }

    static String peer(QueueEntry entry) {
        return entry.peer() == QueueEntry.ANY_SOURCE ? "any rank" : "rank " + entry.peer();
    }

    /** Gives {@code rank 1}, {@code endpoint 2 at 10.0.0.1:4000} or {@code any peer}, for a peer of one of the engine's workers. */
    static String endpoint(ProcessState process, int worker, int peer) {
        if (peer == QueueEntry.ANY_SOURCE) return "any peer";
        return process.endpoints().stream()
                .filter(endpoint -> endpoint.worker() == worker && endpoint.peer() == peer)
                .map(EndpointState::label)
                .findFirst()
                .orElse("endpoint " + peer);
    }

    /** Gives {@code ", started at App.main(App.java:9)"} for the first of the engine's entries whose site is known. */
    static String startedAt(List<QueueEntry> entries) {
        return entries.stream()
                .map(entry -> entry.origin().location())
                .filter(site -> !site.isEmpty())
                .findFirst()
                .map(site -> (site.contains("(") ? ", started at " : ", with a callback in ") + site)
                .orElse("");
    }

    static String tag(QueueEntry entry) {
        if (entry.isCollective() && !entry.isWholeCollective()) return "a step of " + entry.tagLabel();
        return entry.acceptsAnyTag() ? "any tag" : "tag " + entry.tagLabel();
    }

    /** Gives {@code " on MPI_COMM_WORLD"} for a native rank's entry. */
    static String onGroup(ProcessState process, QueueEntry entry) {
        if (!process.isNative()) return "";
        return " on " + process.groupOf(entry).map(GroupState::describe).orElse("a communicator that is not listed");
    }

    /** Gives {@code " (MPI_Send at app.c:9)"} where the call that started an entry is known. */
    static String origin(QueueEntry entry) {
        return entry.origin().call().isEmpty() ? "" : " (" + entry.origin().describe() + ")";
    }

    /** Says where a watched rank that does not wait was last seen. */
    static Stream<String> lastSeen(RankView view) {
        if (view.process().isNative() && !view.process().faults().isEmpty()) return faults(view).stream();
        return view.calls().stream()
                .filter(call -> !call.isBlocked() && !view.process().hasClosed())
                .max(Comparator.comparingLong(Wait::since))
                .map(call -> "rank " + view.rank()
                        + (view.process().isPolling(call)
                                ? " has polled in " + call.place() + " for "
                                : " has been outside MPI since " + call.place() + ", for ")
                        + Text.millis(view.process().millisIn(call)))
                .stream();
    }

    static List<String> faults(RankView view) {
        return view.process().faults().stream()
                .map(fault -> "rank " + view.rank() + " failed: " + fault.headline())
                .toList();
    }
}
