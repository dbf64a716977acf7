package dev.floe.engine.protocol;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.schema.Service;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request that stands for a series of steps, as a non-blocking collective does. A step may start requests, and the next
 * step runs when those are done, in whichever call then drives the worker. Steps run under the worker's lock.
 */
public final class RequestChain implements OperationQueue {
    /** A piece of the work. What it throws fails the chain. */
    public interface Step {
        void run(RequestChain chain);
    }

    /** A request that the current step has started. */
    final class Part implements Request.Callback {
        private final Request request;
        private final long id;
        private final Request.Callback check;

        private Part(Request request, Request.Callback check) {
            this.request = request;
            this.check = check;
            id = request instanceof Operation operation ? operation.id() : 0;
        }

        @Override
        public void done(Status status, @Nullable RequestException failure) {
            lock.runLocked(() -> {
                if (!parts.remove(this)) return;
                try {
                    check.done(status, failure);
                    if (failure != null) fail(failure);
                } catch (RequestException e) {
                    fail(e);
                }
                if (!advancing && !ended) advance();
            });
        }

        Operation whole() {
            return whole;
        }
    }

    private final WorkerLock lock;
    private final Operation whole;
    private final String name;
    private final List<Step> steps;
    private final Runnable release;
    private final List<Part> parts = new ArrayList<>();
    private int nextStep;
    private boolean advancing;
    private boolean ended;

    private RequestChain(WorkerLock lock, Operation whole, String name, List<Step> steps, Runnable release) {
        this.lock = lock;
        this.whole = whole;
        this.name = name;
        this.steps = steps;
        this.release = release;
    }

    /** Runs the steps as far as they go without waiting. {@code release} runs once no request uses their buffers. */
    public static Request start(
            WorkerLock lock, Operations operations, String name, List<Step> steps, Runnable release) {
        lock.enterOpen();
        try {
            Operation whole = operations.begin(Service.TAG, null);
            whole.outbound = true;
            whole.started = true;
            RequestChain chain = new RequestChain(lock, whole, name, steps, release);
            whole.queue = chain;
            chain.advance();
            return operations.guard(whole);
        } finally {
            lock.exit();
        }
    }

    /** What tools are shown in place of a request: for a chain, the part that it waits for. The caller holds the lock. */
    public static Operation shownFor(Operation request) {
        if (!(request.queue instanceof RequestChain chain)) return request;
        for (Part part : chain.parts.reversed()) {
            if (part.request instanceof Operation operation && operation.id() == part.id) return operation;
        }
        return request;
    }

    /** Holds the next step back until this request is done. {@code check} hears first, and may throw a {@link RequestException}. */
    public void add(Request request, Request.Callback check) {
        Part part = new Part(request, check);
        if (ended) giveUp(part);
        else parts.add(part);
        request.whenDone(part);
    }

    String name() {
        return name;
    }

    private void advance() {
        advancing = true;
        try {
            while (!ended && parts.isEmpty()) {
                if (nextStep < steps.size()) {
                    steps.get(nextStep++).run(this);
                } else {
                    remove(whole);
                    whole.complete();
                }
            }
        } catch (RequestException e) {
            fail(e);
        } catch (RuntimeException | Error e) {
            fail(new RequestException(RequestException.Kind.BUFFER, -1, "it could not work on its data: " + e));
        } finally {
            advancing = false;
            if (ended) release.run();
        }
    }

    private void fail(RequestException cause) {
        if (ended) return;
        whole.peer = cause.peer();
        whole.fail(cause.kind(), String.valueOf(cause.getMessage()));
    }

    @Override
    public void remove(Operation request) {
        ended = true;
        whole.queue = null;
        parts.forEach(RequestChain::giveUp);
        parts.clear();
        // A step that is still running may yet start a request.
        if (!advancing) release.run();
    }

    private static void giveUp(Part part) {
        if (part.request instanceof Operation operation && operation.id() == part.id)
            operation.fail(RequestException.Kind.CANCELLED, "it was abandoned");
    }
}
