package dev.floe.cli.debug;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.floe.probes.debug.RankStacks;
import dev.floe.probes.debug.Stacks;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.RemoteShell;
import dev.floe.probes.process.Target;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Collects the stacks of a job on several hosts, by running {@code floe stacks} on each of them. */
final class RemoteStacks {
    private RemoteStacks() {}

    /** A rank whose host does not answer is shown by what its state file says. */
    static List<RankStacks> collect(Target target, RemoteShell shell) {
        String name = target.job().id() + (target.rank().isPresent() ? ":" + target.rank().getAsInt() : "");
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            Map<String, CompletableFuture<List<RankStacks>>> answers = target.processes().stream()
                    .map(ProcessState::host)
                    .distinct()
                    .collect(Collectors.toMap(
                            host -> host, host -> CompletableFuture.supplyAsync(() -> ask(shell, host, name), threads)));
            List<RankStacks> all = answers.values().stream().flatMap(answer -> answer.join().stream()).toList();
            return target.processes().stream()
                    .map(process -> all.stream()
                            .filter(stacks -> stacks.rank() == process.rank())
                            .findFirst()
                            .orElseGet(() -> Stacks.fromWaits(process, process.host() + " sent no stacks")))
                    .toList();
        }
    }

    private static List<RankStacks> ask(RemoteShell shell, String host, String name) {
        try {
            Process remote = new ProcessBuilder(shell.command(host, "stacks", name, "--json"))
                    .redirectError(Redirect.DISCARD)
                    .start();
            CompletableFuture.delayedExecutor(shell.timeout().toMillis(), TimeUnit.MILLISECONDS).execute(() -> {
                remote.descendants().forEach(ProcessHandle::destroyForcibly);
                remote.destroyForcibly();
            });
            remote.getOutputStream().close();
            // A login script may print something first.
            String json = new String(remote.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .dropWhile(line -> !line.equals("{"))
                    .collect(Collectors.joining());
            return new ObjectMapper()
                    .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                    .readValue(json, StacksCommand.Result.class)
                    .ranks();
        } catch (IOException _) {
            return List.of();
        }
    }
}
