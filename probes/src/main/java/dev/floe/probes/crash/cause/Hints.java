package dev.floe.probes.crash.cause;

import dev.floe.probes.crash.format.Crash;
import dev.floe.probes.crash.stack.FoldedFrames;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.HandlerFrames;
import dev.floe.probes.crash.stack.Reporter;
import dev.floe.probes.crash.stack.Stack;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules that suggest what to try. Each speaks only when its evidence is in the report. */
public final class Hints {
    private static final long NEAR_NULL = 4096;
    private static final int DEEP = 8;
    private static final Pattern ALLOCATION = Pattern.compile(
            "(?i)(?:.*[_:])?(?:mmap(?:64)?|munmap|mremap|madvise|s?brk|shmat|[mc]alloc|realloc|memalign)(?:_.*)?|ucm_.*|.*(?:mem|free|alloc)\\w*_hook.*");
    private static final Pattern CLEANUP = Pattern.compile(
            "(?i).*(?:finalize|pool_(?:cleanup|destroy|fini)|_fini$|run_exit_handlers).*|exit|ucp_(?:cleanup|worker_destroy)|\\w+_cleanup");
    private static final Pattern COPY = Pattern.compile("(?i).*(?:memcpy|memmove|bcopy$).*");
    private static final Pattern PACK = Pattern.compile("(?i)(?:.*[_:.])?(?:un)?pack(?:[_<].*)?");
    private static final Pattern SHARED_MEMORY =
            Pattern.compile("(?i)(?:.*_)?(?:shm\\w*|sm|vader|mm|sysv|xpmem|dstore?|smr)(?:[_.].*)?");
    private static final Pattern JVM =
            Pattern.compile("libjvm\\..*|(?:JavaCalls|JavaThread|VM_Version|SafepointSynchronize)::.*|SafeFetch.*");
    private static final Pattern HEAP_CHECK = Pattern.compile(
            ".*(?:(?:free|alloc|chunk|consolidate)\\(\\): |double free or|corrupted (?:size|double)).*");

    private final Crash crash;
    private final List<Frame> frames;

    private Hints(Crash crash) {
        this.crash = crash;
        frames = crash.stack() == null ? List.of() : crash.stack().belowHandlers();
    }

    public static List<Hint> of(Crash crash) {
        Hints hints = new Hints(crash);
        // The JVM faults on purpose, so then neither the address nor the stack points to a bug.
        Optional<Hint> stolen = hints.stolenSignal();
        if (stolen.isPresent()) return List.of(stolen.get());
        return Stream.of(
                        hints.nullPointer(),
                        hints.overflow(),
                        hints.useAfterFree(),
                        hints.heapCorruption(),
                        hints.cleanup(),
                        hints.copyInPack(),
                        hints.sharedMemory())
                .flatMap(Optional::stream)
                .toList();
    }

    /** Of several processes' hints, each rule's once, with the evidence of the first process that it fits. */
    public static List<Hint> oncePerRule(Stream<Hint> hints) {
        Set<String> seen = new HashSet<>();
        return hints.filter(hint -> seen.add(hint.rule())).toList();
    }

    private Optional<Hint> nullPointer() {
        Long address = crash.address();
        // For a general protection fault the kernel reports address 0, whatever the pointer was.
        if (address == null
                || address <= -NEAR_NULL
                || address >= NEAR_NULL
                || crash.messages().contains("Sent by the kernel")) return Optional.empty();
        String what = address == 0
                ? "A null pointer was used."
                : "The address is " + Math.abs(address)
                        + " bytes from null, as a field or element of a null pointer would be.";
        return Optional.of(new Hint(
                "null-pointer",
                "fault address " + crash.hexAddress(),
                what + " Check the pointers that the first frame uses, and the calls that should have set them."));
    }

    private Optional<Hint> overflow() {
        if (crash.signal() != null && !crash.signal().matches("SIGSEGV|SIGBUS")) return Optional.empty();
        for (FoldedFrames run : FoldedFrames.fold(frames).stream().limit(DEEP).toList()) {
            if (run.depth() < DEEP) continue;
            String evidence = run.cycle().stream().map(Frame::label).collect(Collectors.joining(", "))
                    + " recurring over " + run.depth() + " frames";
            if (find(run.cycle(), ALLOCATION).isPresent()) {
                return Optional.of(
                        new Hint(
                                "allocation-hook-recursion",
                                evidence,
                                "An allocation hook re-enters itself, which overflows the stack. Leave one library to hook memory: try UCX_MEM_EVENTS=n or --mca memory ^patcher, and run without LD_PRELOAD."));
            }
            if (run.depth() >= 200)
                return Optional.of(new Hint(
                        "deep-recursion",
                        evidence,
                        "The stack may have overflowed. Check what ends this recursion, or raise ulimit -s."));
        }
        return Optional.empty();
    }

    private Optional<Hint> useAfterFree() {
        return Optional.ofNullable(crash.freedBy())
                .flatMap(Stack::firstNamed)
                .map(frame -> new Hint(
                        "use-after-free",
                        "freed in " + frame.label(),
                        "The memory had been freed. Keep it until its last use, such as the completion of a request."));
    }

    private Optional<Hint> heapCorruption() {
        return crash.messages().stream()
                .filter(HEAP_CHECK.asMatchPredicate())
                .findFirst()
                .map(
                        message -> new Hint(
                                "heap-check",
                                message,
                                "The allocator got a bad pointer or found its heap damaged, perhaps long after the mistake. Run under valgrind or AddressSanitizer."));
    }

    private Optional<Hint> cleanup() {
        return find(frames, CLEANUP)
                .map(
                        frame -> new Hint(
                                "cleanup",
                                frame.label() + " is on the stack",
                                "It happened during finalize or cleanup. Check that requests have completed, and that nothing is released twice or after its owner."));
    }

    private Optional<Hint> copyInPack() {
        if (frames.isEmpty()) return Optional.empty();
        Frame top = frames.getFirst();
        boolean namelessInLibc = top.function() == null && HandlerFrames.isLibc(top);
        Optional<String> copy = find(frames.subList(0, Math.min(3, frames.size())), COPY)
                .filter(frame -> !frame.name().endsWith("am_bcopy"))
                .map(Frame::label)
                .or(() -> namelessInLibc ? Optional.of(top.label()) : Optional.empty());
        List<Frame> callers = frames.subList(0, Math.min(namelessInLibc ? 2 : 6, frames.size()));
        return copy.flatMap(
                name -> find(callers, PACK)
                        .map(
                                pack -> new Hint(
                                        "copy-in-pack",
                                        name + " under " + pack.label(),
                                        "It faulted while copying a message's data. Check the buffer's size against count and datatype, that it is still allocated, and that it is host memory.")));
    }

    private Optional<Hint> sharedMemory() {
        if (!"SIGBUS".equals(crash.signal())) return Optional.empty();
        return find(frames.subList(0, Math.min(DEEP, frames.size())), SHARED_MEMORY)
                .map(
                        frame -> new Hint(
                                "shared-memory",
                                "SIGBUS under " + frame.label(),
                                "A page of a shared-memory file could not be provided. Check the free space in /dev/shm and the session directory; in a container, raise --shm-size."));
    }

    private Optional<Hint> stolenSignal() {
        boolean jvmUsesSignal = crash.signal() != null && crash.signal().matches("SIGSEGV|SIGBUS|SIGFPE|SIGILL");
        if (crash.format() != Reporter.UCX
                || crash.reporters().contains(Reporter.HS_ERR)
                || !jvmUsesSignal
                || frames.isEmpty()) return Optional.empty();
        Frame top = frames.getFirst();
        boolean generated = top.module() == null && top.function() == null && top.pc() > NEAR_NULL;
        if (!generated && find(List.of(top), JVM).isEmpty()) return Optional.empty();
        String advice = (generated ? "If this process is a JVM, " : "")
                + "UCX took a signal that the JVM raises on purpose and handles itself."
                + " Set UCX_ERROR_SIGNALS to nothing or UCX_HANDLE_ERRORS=none, or preload libjsig.so.";
        return Optional.of(new Hint(
                "jvm-signal",
                "UCX caught " + crash.signal() + " in " + (generated ? "generated code at " : "") + top.label(),
                advice));
    }

    private static Optional<Frame> find(List<Frame> among, Pattern pattern) {
        return among.stream()
                .filter(frame -> pattern.matcher(frame.name()).matches()
                        || pattern.matcher(frame.library()).matches())
                .findFirst();
    }
}
