package dev.floe.engine.protocol;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.text.Text;
import dev.floe.engine.schema.Service;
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

    private final Core core;

    public Flusher(Core core) {
        this.core = core;
    }

    /** Waits for the outbound requests that are pending now, and gives those that did not finish. */
    public List<String> flush(List<Channel> channels, Predicate<Operation> which, Deadline deadline) {
        ArrayDeque<Awaited> awaited = new ArrayDeque<>();
        core.enter();
        try {
            for (Channel channel : channels) {
                for (Operation request : core.operations.pending(channel)) {
                    if (request.outbound && which.test(request)) awaited.add(new Awaited(request, request.id()));
                }
            }
        } finally {
            core.exit();
        }
        while (true) {
            Awaited first = core.locked(() -> firstPending(awaited)).orElse(null);
            if (first == null || !core.waiter.until(() -> !first.isPending(), deadline, first.id)) break;
        }
        List<String> unfinished = new ArrayList<>();
        core.enter();
        try {
            for (Awaited each : awaited) {
                if (each.isPending()) unfinished.add(each.describe());
            }
        } finally {
            core.exit();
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
        core.enter();
        try {
            // Peers that have connected but were never heard from are told as well.
            if (!core.isThreadSafe() && !core.progress.isPolling()) core.progress.pollDescriptors();
            for (Channel channel : channels) {
                if (!channel.isSelf()) chosen.add(channel);
            }
        } finally {
            core.exit();
        }
        core.waiter.until(() -> undrained(chosen).isEmpty(), deadline);
        core.enter();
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
            core.exit();
        }
        if (!core.locked(core.progress::isPolling)) {
            core.waiter.until(() -> chosen.stream().allMatch(Channel::hasSaidAll), Deadline.after(GOODBYE_TIME));
        }
        return undelivered;
    }

    // A stream must not seem to end well when some of it was never sent.
    private void failStreamWrites(Channel channel) {
        for (Operation request : core.operations.pending(channel)) {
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
