package dev.floe.probes.crash.cause;

import dev.floe.probes.crash.format.Crash;
import dev.floe.probes.crash.format.LiveProcess;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.HandlerFrames;
import dev.floe.probes.crash.stack.Reporter;
import dev.floe.probes.crash.stack.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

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

    static List<Sighting> of(List<Crash> crashes, List<LiveProcess> waiters, List<Sighting> messages) {
        List<Sighting> found = new ArrayList<>();
        crashes.stream().limit(MAX_CRASHES).forEach(crash -> add(crash, messages, found));
        List<LiveProcess> inCalls =
                waiters.stream().filter(LiveProcess::isInCall).toList();
        if (!inCalls.isEmpty()) {
            String detail = inCalls.stream()
                    .map(LiveProcess::call)
                    .distinct()
                    .limit(3)
                    .collect(Collectors.joining(" and ", "its stacks wait in ", ""));
            LiveProcess first = inCalls.getFirst();
            found.add(new Sighting(
                    Cause.HANG, Weight.FOLLOWS, true, detail, new Place(first.rank(), null), first.quote()));
        }
        return found;
    }

    private static void add(Crash crash, List<Sighting> messages, List<Sighting> found) {

        if (hasHint(crash, "shared-memory")) found.add(sighting(Cause.SHARED_MEMORY_FULL, Weight.WARNS, crash));
        if (copiesDeviceMemory(crash)) found.add(sighting(Cause.GPU_BUFFER, Weight.WARNS, crash));
        Cause cause = crash.signal() == null ? Cause.UNKNOWN : Cause.ofSignal(crash.signal());
        if (cause == Cause.UNKNOWN || cause == Cause.ABORTED)
            causeInFrames(crash).ifPresent(shown -> found.add(sighting(shown, Weight.WARNS, crash)));
        if (cause == Cause.UNKNOWN) {
            found.add(sighting(cause, Weight.ENDS, crash));
        } else if (crash.stack() != null
                || crash.format() == Reporter.FLOE
                || messages.stream().noneMatch(message -> message.cause() == cause)) {
            found.add(sighting(cause, cause.isEnding() ? Weight.TRAILS : Weight.FAILS, crash));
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
    private static boolean copiesDeviceMemory(Crash crash) {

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
        return (copies || hasHint(crash, "copy-in-pack"))
                && byMpi
                && (unlikeOverrun || frames.stream().anyMatch(frame -> (frame.module() + frame.name()).matches(GPU)));
    }

    private static boolean hasHint(Crash crash, String rule) {
        return Hints.of(crash).stream().anyMatch(hint -> hint.rule().equals(rule));
    }

    private static Sighting sighting(Cause cause, Weight weight, Crash crash) {
        String detail = weight == Weight.FAILS ? String.valueOf(crash.signal()) : "";
        Place place = new Place(crash.rank(), crash.host());
        return new Sighting(cause, weight, weight == Weight.WARNS, detail, place, crash.heading());
    }
}
