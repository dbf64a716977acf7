package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.probes.model.ErrorState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.LocalSource;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rank that failed first, which need not be the first to end: an exception closes the job on its way out,
 * and the peers that trip over that may be quicker to exit.
 */
final class Failures {
    private static final Set<String> ERRORS_FROM_PEERS = Set.of("peer-closed", "peer-failed");
    private static final int NOBODY = -1;

    /**
     * @param cause the rank's fault, or empty
     * @param blamed the peer whose going made one of its requests fail, or -1
     */
    record Failure(ExitStatus ending, String cause, int blamed) {
        String describe() {
            String why = cause.isEmpty() ? "" : ": " + cause;
            return "rank " + ending.rank() + " (pid " + ending.pid() + ") " + ending.how() + why;
        }
    }

    private final Path stateFolder;
    private final String jobId;
    private final Set<Integer> ended = new HashSet<>();
    private final Map<Integer, Failure> failed = new LinkedHashMap<>();
    private @Nullable Failure abort;

    Failures(Path stateFolder, String jobId) {
        this.stateFolder = stateFolder;
        this.jobId = jobId;
    }

    void add(ExitStatus ending) {
        ended.add(ending.rank());
        if (!ending.failed()) return;
        Optional<ProcessState> state = stateOf(ending);
        failed.put(
                ending.rank(),
                new Failure(
                        ending,
                        state.map(Failures::cause).orElse(""),
                        state.map(Failures::blamed).orElse(NOBODY)));
        if (abort == null && state.filter(Failures::hasAborted).isPresent()) abort = failed.get(ending.rank());
    }

    /** The first rank that has ended in {@code Job.abort}. */
    Optional<Failure> abort() {
        return Optional.ofNullable(abort);
    }
    /** In the order of their ends. */
    List<Failure> all() {
        return List.copyOf(failed.values());
    }

    /** The first failure by what is known so far. There must be one. */
    Failure first() {
        Failure first = all().getFirst();
        Set<Integer> seen = new HashSet<>(Set.of(first.ending().rank()));
        while (seen.add(first.blamed())) first = failed.getOrDefault(first.blamed(), first);
        return first;
    }

    /** Whether no rank that still runs can turn out to have failed sooner. */
    boolean firstIsCertain() {
        return first().blamed() == NOBODY || ended.contains(first().blamed());
    }

    private Optional<ProcessState> stateOf(ExitStatus ending) {
        try {
            return new LocalSource(stateFolder)
                    .read().readings().stream()
                            .map(ProcessState::new)
                            .filter(state ->
                                    state.pid() == ending.pid() && state.jobId().equals(jobId))
                            .findFirst();
        } catch (FloeException e) {
            // The ranks have refused this folder too, and have said so.
            return Optional.empty();
        }
    }

    private static String cause(ProcessState state) {
        return state.reading().image().table(FaultSchema.TABLE).rows().stream()
                .flatMap(row -> row.text(FaultSchema.CAUSE).lines().limit(1))
                .reduce((_, later) -> later)
                .orElse("");
    }

    private static int blamed(ProcessState state) {
        return state.errors().stream()
                .filter(error -> ERRORS_FROM_PEERS.contains(error.kind()))
                .map(ErrorState::peer)
                .findFirst()
                .orElse(NOBODY);
    }

    private static boolean hasAborted(ProcessState state) {
        return state.faults().stream()
                .anyMatch(fault -> fault.kind().equals(ChoiceColumn.label(FaultSchema.Kind.ABORT)));
    }
}
