package dev.floe.engine.protocol;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.Text;
import dev.floe.engine.schema.Service;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** Waits for what was started to finish: flush, fence, and the orderly end of channels. Callers hold no lock. */
public final class Drain {
    // The peer learns of the close from the link's end anyway, so its last frame is not worth a long wait.
    private static final Duration GOODBYE_TIME = Duration.ofMillis(500);

    private final Core core;

    public Drain(Core core) {
        this.core = core;
    }

    /** Waits for the outbound requests that are pending now, and gives those that did not finish. */
    public List<String> flush(Predicate<Operation> which, Deadline deadline) {
        ArrayDeque<Awaited> awaited = new ArrayDeque<>();
        core.enter();
        try {
            for (Operation request : core.operations.pending(each -> each.outbound && which.test(each))) {
                awaited.add(
                        new Awaited(request, request.id(), request.describe() + " of " + Text.bytes(request.length)));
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
                if (each.isPending()) unfinished.add(each.description);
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
    public List<String> finish(Predicate<Channel> which, Deadline deadline, boolean sayGoodbye) {
        List<String> undelivered = flush(request -> which.test(Objects.requireNonNull(request.channel)), deadline);
        List<Channel> chosen = new ArrayList<>();
        core.enter();
        try {
            // Peers that have connected but were never heard from are told as well.
            if (!core.isThreadSafe() && !core.progress.isPolling()) core.progress.pollDescriptors();
            for (Channel channel : core.channels.live()) {
                if (which.test(channel) && !channel.isSelf()) chosen.add(channel);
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
            // A stream must not seem to end well when some of it was never sent.
            for (Operation write : core.operations.pending(
                    each -> each.service == Service.STREAM && each.outbound && chosen.contains(each.channel))) {
                write.fail(RequestException.Kind.CLOSED, "its endpoint was closed");
            }
            for (Channel channel : chosen) {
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

    private static List<Channel> undrained(List<Channel> channels) {
        List<Channel> left = new ArrayList<>();
        for (Channel channel : channels) {
            if (!channel.isDrained()) left.add(channel);
        }
        return left;
    }

    private record Awaited(Operation request, long id, String description) {
        boolean isPending() {
            return request.id() == id && request.isPending();
        }
    }
}
