package dev.floe.probes.crash.cause;

import dev.floe.probes.crash.format.Crash;
import dev.floe.probes.crash.format.LiveProcess;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.HandlerFrames;
import dev.floe.probes.crash.stack.Reporter;
import dev.floe.probes.crash.stack.Stack;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What stacks say about the cause, beyond the words around them. */
final class StackEvidence {
    private static final int MAX_CRASHES = 64;
    // NVIDIA's and AMD's drivers reserve their memory's addresses with no permissions.
    private static final String RESERVED = "(?i)invalid permissions.*";

    private static final String TRANSFERS =
            "(?:lib(?:uc[pt]|mpi|open-pal|fabric)|mca_).*|.* (?:uc[pst]|mca|opal|P?MPI[A-Z]*)_.*";
    private static final String GPU = "(?i).*(?:cuda|gpu|rocm|nvhpc|\\bhip).*";
    private static final long PAGE = 4096;
    private static final long WIDEST_COPY = 512;
    private static final long GPU_ALIGNMENT = 1 << 21;

    private StackEvidence() {}

    static List<Sighting> of(List<LoggedCrash> crashes, List<LiveProcess> waiters, List<Sighting> messages) {
        List<Sighting> found = new ArrayList<>();
        crashes.stream().limit(MAX_CRASHES).forEach(logged -> add(logged, messages, found));
        waiters.stream().filter(LiveProcess::isInCall).findFirst().ifPresent(first -> {
            Set<String> calls = new LinkedHashSet<>();
            waiters.stream().filter(LiveProcess::isInCall).forEach(waiter -> calls.add(waiter.call()));
            found.add(new Sighting(
                    Cause.HANG,
                    Weight.FOLLOWS,
                    true,
                    "its stacks wait in "
                            + String.join(" and ", calls.stream().limit(3).toList()),
                    Cause.HANG.advice(),
                    new Place(first.rank(), null),
                    List.of(new Quote(first.log(), first.line(), first.text())),
                    List.of()));
        });
        return found;
    }

    private static void add(LoggedCrash logged, List<Sighting> messages, List<Sighting> found) {
        Crash crash = logged.crash();
        if (logged.hints().contains("shared-memory"))
            found.add(sighting(Cause.SHARED_MEMORY_FULL, Weight.WARNS, logged));
        if (copiesDeviceMemory(logged)) found.add(sighting(Cause.GPU_BUFFER, Weight.WARNS, logged));
        Cause cause = crash.signal() == null ? Cause.UNKNOWN : Cause.ofSignal(crash.signal());
        if (cause == Cause.UNKNOWN || cause == Cause.ABORTED)
            causeInFrames(crash).ifPresent(shown -> found.add(sighting(shown, Weight.WARNS, logged)));
        if (cause == Cause.UNKNOWN) {
            found.add(sighting(cause, Weight.ENDS, logged));
        } else if (crash.stack() != null
                || crash.format() == Reporter.FLOE
                || messages.stream().noneMatch(message -> message.cause() == cause)) {
            found.add(sighting(cause, cause.isEnding() ? Weight.TRAILS : Weight.FAILS, logged));
        }
    }

    /** Where the message before an abort is lost, the frames above the program's still show who gave up. */
    private static Optional<Cause> causeInFrames(Crash crash) {
        Stack stack = crash.stack();
        if (stack == null) return Optional.empty();
        List<String> names = stack.frames().stream()
                .limit(stack.origin() + 2L)
                .map(Frame::name)
                .toList();
        boolean aborts = names.stream().anyMatch(name -> name.matches("_*(?:GI_+)?abort"));
        for (String name : names) {
            if (aborts
                    && name.matches(
                            "_*(?:GI_+)?(?:libc_|int_)?(?:malloc\\w*|c?free|[cr]e?alloc|stack_chk_fail|fortify_fail)"))
                return Optional.of(Cause.BAD_MEMORY_ACCESS);
            if (name.matches("_*(?:GI_+)?assert_fail\\w*|MPIR_Assert_fail\\w*"))
                return Optional.of(Cause.INTERNAL_ASSERTION);
            if (name.matches("__cxa_(?:re)?throw|std::terminate|.*verbose_terminate_handler.*"))
                return Optional.of(Cause.PROGRAM_ERROR);
            if (name.matches("uct_\\w*(?:completion_with_err|handle_failure)")) return Optional.of(Cause.NETWORK_ERROR);
        }
        if (aborts) return Optional.of(Cause.ABORTED);
        // Of the signals that a handler reports with a stack, most are faults in memory.
        boolean handled = stack.handlers() > 0
                && stack.wasInterrupted()
                && crash.signal() == null
                && crash.messages().isEmpty();
        return handled ? Optional.of(Cause.BAD_MEMORY_ACCESS) : Optional.empty();
    }

    /**
     * A copy inside the MPI faulted on memory that is mapped but closed to the CPU. A copy that overruns a buffer does
     * so too, but only at the very start of a guard page, which is seldom aligned as a GPU's allocations are.
     */
    private static boolean copiesDeviceMemory(LoggedCrash logged) {
        Crash crash = logged.crash();
        Stack stack = crash.stack();
        if (stack == null || crash.messages().stream().noneMatch(message -> message.matches(RESERVED))) return false;
        List<Frame> frames = stack.belowHandlers();
        Frame top = frames.getFirst();
        boolean copies = top.name().matches(".*mem(?:cpy|move).*|.*_(?:un)?pack\\w*") || HandlerFrames.isLibc(top);
        boolean byMpi = stack.first()
                .filter(first -> (first.library() + " " + first.name()).matches(TRANSFERS))
                .isPresent();
        Long address = crash.address();
        boolean unlikeOverrun = address != null && (address % PAGE >= WIDEST_COPY || address % GPU_ALIGNMENT == 0);
        return (copies || logged.hints().contains("copy-in-pack"))
                && byMpi
                && (unlikeOverrun || frames.stream().anyMatch(frame -> (frame.module() + frame.name()).matches(GPU)));
    }

    private static Sighting sighting(Cause cause, Weight weight, LoggedCrash logged) {
        Crash crash = logged.crash();
        return new Sighting(
                cause,
                weight,
                weight == Weight.WARNS,
                weight == Weight.FAILS ? String.valueOf(crash.signal()) : "",
                cause.advice(),
                new Place(crash.rank(), crash.host()),
                List.of(new Quote(logged.log(), crash.line(), crash.heading())),
                List.of());
    }
}
