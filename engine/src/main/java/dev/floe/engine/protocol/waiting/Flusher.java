package dev.floe.engine.protocol.waiting;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.WorkerLock;
import dev.floe.engine.schema.Service;
import dev.floe.engine.text.Text;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Waits for what was started to finish: flush, fence, and the orderly end of channels. Callers hold no lock.
 * A list of channels is read only under the lock, so it may be {@link Channels#live()} itself.
 */
public final class Flusher {
    // The peer learns of the close from the link's end anyway, so its last frame is not worth a long wait.
    private static final Duration GOODBYE_TIME = Duration.ofMillis(500);

    private final WorkerLock lock;
    private final Operations operations;
    private final Progress progress;
    private final Waiter waiter;

    public Flusher(WorkerLock lock, Operations operations, Progress progress, Waiter waiter) {
        this.lock = lock;
        this.operations = operations;
        this.progress = progress;
        this.waiter = waiter;
    }

    /** Waits for the outbound requests that are pending now, and gives those that did not finish. */
    public List<String> flush(List<Channel> channels, Predicate<Operation> which, Deadline deadline) {
        ArrayDeque<Awaited> awaited = new ArrayDeque<>();
        lock.enter();
        try {
            for (Channel channel : channels) {
                for (Operation request : operations.pending(channel)) {
                    if (request.outbound && which.test(request)) awaited.add(new Awaited(request, request.id()));
                }
            }
        } finally {
            lock.exit();
        }
        while (true) {
            Awaited first = lock.locked(() -> firstPending(awaited)).orElse(null);
            if (first == null || !waiter.until(() -> !first.isPending(), deadline, first.id)) break;
        }
        List<String> unfinished = new ArrayList<>();
        lock.enter();
        try {
            for (Awaited each : awaited) {
                if (each.isPending()) unfinished.add(each.describe());
            }
        } finally {
            lock.exit();
        }
        return unfinished;
    }

    private static Optional<Awaited> firstPending(ArrayDeque<Awaited> awaited) {
        while (!awaited.isEmpty() && !awaited.getFirst().isPending()) awaited.removeFirst();
        return Optional.ofNullable(awaited.peekFirst());
    }

    /** Says goodbye to the chosen peers once their requests are done, and gives what could not be delivered in time. */
    public List<String> finish(List<Channel> channels, Deadline deadline, boolean sayGoodbye) {
        List<String> undelivered = flush(channels, _ -> true, deadline);
        List<Channel> chosen = new ArrayList<>();
        lock.enter();
        try {
            // Peers that have connected but were never heard from are told as well.
            if (!lock.isThreadSafe() && !progress.isPolling()) progress.pollDescriptors();
            for (Channel channel : channels) {
                if (!channel.isSelf()) chosen.add(channel);
            }
        } finally {
            lock.exit();
        }
        waiter.until(() -> undrained(chosen).isEmpty(), deadline);
        lock.enter();
        try {
            if (undelivered.isEmpty()) {
                for (Channel channel : undrained(chosen))
                    undelivered.add("data that " + channel.label() + " has not taken");
            }
            for (Channel channel : chosen) {
                failStreamWrites(channel);
                if (sayGoodbye) channel.sayGoodbye();
                else channel.open();
            }
        } finally {
            lock.exit();
        }
        if (!lock.locked(progress::isPolling)) {
            waiter.until(() -> chosen.stream().allMatch(Channel::hasSaidAll), Deadline.after(GOODBYE_TIME));
        }
        return undelivered;
    }

    // A stream must not seem to end well when some of it was never sent.
    private void failStreamWrites(Channel channel) {
        for (Operation request : operations.pending(channel)) {
            if (request.service == Service.STREAM && request.outbound)
                request.fail(RequestException.Kind.CLOSED, "its endpoint was closed");
        }
    }

    private static List<Channel> undrained(List<Channel> channels) {
        List<Channel> left = new ArrayList<>();
        for (Channel channel : channels) {
            if (!channel.isDrained()) left.add(channel);
        }
        return left;
    }

    private record Awaited(Operation request, long id) {
        String describe() {
            return request.describe() + " of " + Text.bytes(request.length);
        }

        boolean isPending() {
            return request.id() == id && request.isUnderWay();
        }
    }
}
