package dev.floe.recordings.report;

import dev.floe.engine.collective.CollectiveTag;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.recordings.event.Event;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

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
    private static final Pattern PARTICULARS = Pattern.compile(" (to|from|on|for) .*");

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

    /** A stall's event has fewer fields than a wait's, so its words stand in for them. A snapshot's has them all. */
    static Waiting unfinished(Event stall) {
        long start = stall.start() - TimeUnit.MILLISECONDS.toNanos(stall.number("waited"));
        String operation = stall.text("operation");
        boolean isFull = stall.fields().containsKey("connection");
        return new Waiting(
                start,
                stall.start(),
                operation,
                "",
                isFull ? stall.number("outbound") != 0 : !operation.matches(".*(receive|read|message \\d+) from .*"),
                stall.integer("peer"),
                isFull ? stall.integer("connection") : operation.contains(" endpoint ") ? Connections.UNKNOWN : 0,
                0,
                0,
                0,
                stall.thread(),
                stall.site());
    }

    boolean isUnfinished() {
        return step.isEmpty();
    }

    /** The operation without its peer, tag or number, such as {@code receive} or {@code barrier}. */
    String kind() {
        return context % 2 == 0
                ? PARTICULARS.matcher(operation).replaceFirst("")
                : ChoiceColumn.label(CollectiveTag.kind(tag));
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
