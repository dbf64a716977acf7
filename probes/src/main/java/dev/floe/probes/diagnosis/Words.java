package dev.floe.probes.diagnosis;

import dev.floe.engine.os.Text;
import dev.floe.probes.model.QueueEntry;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Phrases that the rules share. */
final class Words {
    private Words() {}

    /** Gives {@code rank 3 is} or {@code ranks 0-2 are}. */
    static String ranks(Collection<Integer> ranks, String singular, String plural) {
        return Text.ranks(ranks) + " " + (new HashSet<>(ranks).size() == 1 ? singular : plural);
    }

    static String millis(long millis) {
        return Text.duration(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    static String peer(QueueEntry entry) {
        return entry.peer() == QueueEntry.ANY_SOURCE ? "any rank" : "rank " + entry.peer();
    }

    static String tag(QueueEntry entry) {
        return entry.acceptsAnyTag() ? "any tag" : "tag " + entry.tagLabel();
    }

    static List<String> faults(RankView view) {
        return view.process().faults().stream()
                .map(fault -> "rank " + view.rank() + " failed: " + fault.headline())
                .toList();
    }
}
