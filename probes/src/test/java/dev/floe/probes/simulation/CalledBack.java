package dev.floe.probes.simulation;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.Operation;

/** A receive that ends in a callback or a future, which then starts a send. A rank that waits for it shows no wait. */
final class CalledBack extends Tagged.Receive {
    private final Call reaction;
    private boolean heard;
    private Status status;
    private RequestException failure;

    CalledBack(Node node, int peer, long tag, long capacity, Call reaction) {
        super(node, peer, tag, -1, capacity);
        this.reaction = reaction;
    }

    @Override
    Request start() {
        Request receive = super.start();
        // A thread of a thread-safe worker that waits for a callback's latch cannot be told from one that computes.
        if (node.worker.isThreadSafe() || run.dice.percent(50)) {
            var _ = receive.toFuture()
                    .whenComplete((found, thrown) -> hear("a future", found, (RequestException) thrown));
        } else {
            receive.whenDone((found, thrown) -> hear("a callback", found, thrown));
        }
        return receive;
    }

    private void hear(String how, Status found, RequestException thrown) {
        heard = true;
        status = found;
        failure = thrown;
        if (thrown == null) node.react(how, reaction);
        else run.model.forget(this);
    }

    @Override
    boolean isPending() {
        return !heard;
    }

    @Override
    Status end() {
        if (failure != null) throw failure;
        return status;
    }

    @Override
    boolean mayBeGivenUp() {
        return false;
    }

    @Override
    void abandon() {
        if (!heard) ((Operation) request).fail(RequestException.Kind.CANCELLED, "the run is over");
    }
}
