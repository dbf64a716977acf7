package dev.floe.probes.model;

import dev.floe.engine.schema.CollectiveSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a process is in the middle of. The rules ask again and again, so each list is decoded once, when first needed. */
final class Activity {
    private final StateImage image;
    private final long readAt;
    // Threads that race here only decode twice, since the lists are immutable.
    private @Nullable List<QueueEntry> queues;
    private @Nullable List<Wait> calls;
    private @Nullable List<StartedCollective> collectives;
    private @Nullable List<GroupState> groupsOfQueues;

    Activity(StateImage image, long readAt) {
        this.readAt = readAt;
        this.image = image;
    }

    /** The same with queues that were worked out with the help of the job's other ranks. */
    Activity withQueues(List<QueueEntry> matched) {
        Activity activity = new Activity(image, readAt);
        activity.queues = oldestFirst(matched.stream());
        return activity;
    }

    List<QueueEntry> queues() {
        if (queues == null)
            queues = oldestFirst(OldRequest.addTo(
                    rows(QueueSchema.TABLE).map(row -> QueueEntry.of(row, image)), OldRequest.allOf(image, readAt)));
        return queues;
    }

    private static List<QueueEntry> oldestFirst(Stream<QueueEntry> entries) {
        return entries.sorted(Comparator.comparingLong(QueueEntry::since)).toList();
    }

    List<Wait> calls() {
        if (calls == null)
            calls = rows(WaitSchema.TABLE).map(row -> Wait.of(row, image)).toList();
        return calls;
    }

    List<StartedCollective> collectives() {
        if (collectives == null) {
            collectives = Stream.concat(
                            rows(CollectiveSchema.TABLE).map(row -> StartedCollective.of(row, image)),
                            queues().stream()
                                    .filter(QueueEntry::isWholeCollective)
                                    .map(StartedCollective::of))
                    .toList();
        }
        return collectives;
    }

    List<GroupState> groups(LongPredicate contexts) {
        return GroupState.allOf(image, collectives(), queues(), contexts);
    }

    List<GroupState> groupsOfQueues() {
        if (groupsOfQueues == null) {
            Set<Long> contexts = new HashSet<>();
            for (QueueEntry entry : queues()) contexts.add(entry.context());
            groupsOfQueues = groups(contexts::contains);
        }
        return groupsOfQueues;
    }

    private Stream<RowImage> rows(TableSchema table) {
        return image.table(table).rows().stream();
    }
}
