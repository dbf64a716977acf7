package dev.floe.engine.worker;

import dev.floe.engine.protocol.Operations;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The futures that wait for one event of an endpoint. Callers hold the worker's lock. */
@SuppressWarnings("UndefinedEquals") // A future equals only itself.
final class Watchers<T extends @Nullable Object> {
    private final Operations operations;
    // A future that its holder gives up leaves at once, on whatever thread that is.
    private final Set<CompletableFuture<T>> futures = Collections.synchronizedSet(new LinkedHashSet<>());
    private boolean counted;

    Watchers(Operations operations) {
        this.operations = operations;
    }

    CompletableFuture<T> add() {
        // What depends on a future may run in any wait, as a handler may, so tools must know of it.
        if (!counted) operations.workerRow.addHandlers(1);
        counted = true;
        CompletableFuture<T> future = new CompletableFuture<>();
        futures.add(future);
        var _ = future.whenComplete((_, _) -> futures.remove(future));
        return future;
    }

    /** Has each future completed as a request's callback is called, the oldest first. */
    void announce(Consumer<CompletableFuture<T>> completion) {
        if (!counted) return;
        counted = false;
        List<CompletableFuture<T>> due = new ArrayList<>(futures);
        futures.clear();
        operations.callUserLater(() -> due.forEach(completion));
        operations.callLater(() -> operations.workerRow.addHandlers(-1));
    }
}
