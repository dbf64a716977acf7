package dev.floe.probes.library;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A process that has UCX or MPI loaded.
 *
 * @param job the same for all ranks that one launcher started, such as {@code mpirun-4711}
 * @param rank what the launcher told the process; null when none did
 * @param phase {@code running} or {@code stopped}
 * @param libraries some of {@code ucx}, {@code ompi}, {@code mpich} and {@code ofi}
 */
public record NativeProcess(
        String job,
        @Nullable Integer rank,
        @Nullable Integer size,
        long pid,
        String phase,
        List<String> libraries,
        String command) {}
