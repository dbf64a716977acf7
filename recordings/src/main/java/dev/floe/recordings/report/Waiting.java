package dev.floe.recordings.report;

import dev.floe.engine.collective.CollectiveTag;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.recordings.event.Event;
import java.util.concurrent.TimeUnit;

/** One recorded wait, by its own process's clock. {@code step} is empty if the wait never ended. */
record Waiting(
        long start,
        long end,
        String operation,
        String step,
        boolean outbound,
        int peer,
        int connection,
        int context,
        long tag,
        long bytes,
        String thread,
        String site) {
    static Waiting of(Event wait) {
        return new Waiting(
                wait.start(),
                wait.end(),
                wait.text("operation"),
                wait.text("step").intern(),
                wait.number("outbound") != 0,
                wait.integer("peer"),
                wait.integer("connection"),
                wait.integer("context"),
                wait.number("tag"),
                wait.number("bytes"),
                wait.thread(),
                wait.site());
    }

    static Waiting unfinished(Event stall) {
        long start = stall.start() - TimeUnit.MILLISECONDS.toNanos(stall.number("waited"));
        return new Waiting(
                start,
                stall.start(),
                stall.text("operation"),
                "",
                false,
                stall.integer("peer"),
                0,
                0,
                0,
                0,
                stall.thread(),
                stall.site());
    }

    long nanos() {
        return end - start;
    }

    /** Such as {@code barrier 3}, with the group's context if it is not the job's; empty outside a collective. */
    String collective() {
        if (context % 2 == 0) return "";
        String name = ChoiceColumn.label(CollectiveTag.kind(tag)) + " " + CollectiveTag.sequence(tag);
        return context == 1 ? name : name + " of group " + context / 2;
    }
}
