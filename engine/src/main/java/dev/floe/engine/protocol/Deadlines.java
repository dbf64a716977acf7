package dev.floe.engine.protocol;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.rows.WorkerRow;
import dev.floe.engine.text.Text;
import java.time.Duration;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** The pending requests that have a time limit, the soonest first. Callers hold the worker's lock. */
final class Deadlines {
    record Entry(long atNanos, long id, Operation request, Duration timeout) {}

    /** A century, which cannot overflow when it is added to the time. */
    private static final long MAX_NANOS = TimeUnit.DAYS.toNanos(36_500);

    private final TreeSet<Entry> entries =
            new TreeSet<>(Comparator.comparingLong(Entry::atNanos).thenComparingLong(Entry::id));
    private final long origin = System.nanoTime();
    private final WorkerRow row;

    Deadlines(WorkerRow row) {
        this.row = row;
    }

    void set(Operation request, Duration timeout) {
        long nanos = Math.min(TimeUnit.NANOSECONDS.convert(timeout), MAX_NANOS);
        remove(request);
        if (nanos <= 0) {
            fail(request, Duration.ZERO);
            return;
        }
        request.deadline = new Entry(System.nanoTime() - origin + nanos, request.id(), request, timeout);
        entries.add(request.deadline);
        row.setDeadlines(entries.size());
    }

    void remove(Operation request) {
        if (request.deadline == null) return;
        entries.remove(request.deadline);
        request.deadline = null;
        row.setDeadlines(entries.size());
    }

    void failOverdue() {
        while (!entries.isEmpty() && entries.first().atNanos <= System.nanoTime() - origin) {
            Entry overdue = entries.first();
            fail(overdue.request, overdue.timeout);
            remove(overdue.request);
        }
    }

    private static void fail(Operation request, Duration timeout) {
        request.fail(RequestException.Kind.TIMEOUT, "it was not done within " + Text.duration(timeout.toNanos()));
    }
}
