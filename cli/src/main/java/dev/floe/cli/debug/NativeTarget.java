package dev.floe.cli.debug;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.engine.api.FloeException;
import dev.floe.probes.library.NativeProcess;
import dev.floe.probes.library.NativeProcesses;
import dev.floe.probes.process.StateSource;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the UCX or MPI processes that a TARGET names, by the names that {@code floe ps --native} shows. */
final class NativeTarget {
    private NativeTarget() {}

    /** Empty when the name is not one of theirs. With no name, the only native job. */
    static List<NativeProcess> find(@Nullable String name) {
        if (name != null && name.matches("\\d{1,9}")) {
            return NativeProcesses.of(Long.parseLong(name)).stream().toList();
        }
        List<NativeProcess> all = NativeProcesses.list();
        if (name != null) {
            return all.stream()
                    .filter(process -> name.equals(process.job()) || name.equals(process.job() + ":" + process.rank()))
                    .toList();
        }
        if (all.stream().map(NativeProcess::job).distinct().count() > 1) {
            throw new FloeException("there are several UCX or MPI jobs. Name one: "
                    + all.stream().map(NativeProcess::job).distinct().collect(Collectors.joining(", ")) + ".");
        }
        return all;
    }

    /** Like {@link #find}, for a name that was no Floe target. Where it is no native one either, the failure stands. */
    static List<NativeProcess> insteadOf(FloeException notFloes, TargetOptions targets, @Nullable String name) {
        if (targets.namesHosts()) throw notFloes;
        List<NativeProcess> found = name == null && hasJobs(targets) ? List.of() : find(name);
        if (found.isEmpty()) throw notFloes;
        return found;
    }

    private static boolean hasJobs(TargetOptions targets) {
        try (StateSource source = targets.source()) {
            return !source.read().jobs().isEmpty();
        }
    }
}
