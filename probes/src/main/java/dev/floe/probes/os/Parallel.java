package dev.floe.probes.os;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Does one slow thing for each of many processes, so that a silent one does not hold up the others. */
public final class Parallel {
    private Parallel() {}

    /** Gives the results in the order of the inputs. */
    public static <T, R> List<R> map(List<T> inputs, int mostAtOnce, Function<T, R> job) {
        try (ExecutorService threads = Executors.newFixedThreadPool(mostAtOnce)) {
            List<CompletableFuture<R>> results = inputs.stream()
                    .map(input -> CompletableFuture.supplyAsync(() -> job.apply(input), threads))
                    .toList();
            return results.stream().map(CompletableFuture::join).toList();
        }
    }
}
