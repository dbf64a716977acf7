package dev.floe.probes.crash.stack;

import java.util.List;
import java.util.regex.Pattern;

/** Tells the frames that report a crash, and those of the C library, from the frames that caused it. */
public final class HandlerFrames {
    public static final String SIGNAL_FRAME = "<signal handler called>";

    // Without symbols, the trampoline is named after the function that precedes it in libc.
    private static final Pattern TRAMPOLINE = Pattern.compile(SIGNAL_FRAME
            + "|_*(?:GI_+)?(?:restore_rt|sigtramp|kernel_(?:rt_)?sig\\w+|killpg|(?:libc_)?sigaction|L_unlock_\\d+)");
    private static final Pattern REPORTING = Pattern.compile(String.join(
            "|",
            "_*(?:GI_+)?(?:abort|raise|gsignal|pthread_kill\\w*|assert_fail\\w*|assert_rtn|libc_message\\w*|libc_fatal"
                    + "|malloc_printerr|fortify_fail\\w*|chk_fail|stack_chk_fail|backtrace)",
            "_*(?:ucs|mxm)_(?:handle_error|error_(?:signal_handler|freeze)|fatal_error\\w*|abort|log|log_dispatch|log_default_handler"
                    + "|log_fatal_error|log_print_backtrace|debugger_attach|debug_(?:freeze|stop_\\w+|print_backtrace|backtrace_create"
                    + "|handle_error_signal|show_innermost_source_file|send_mail))",
            "show_stackframe|opal_(?:backtrace_\\w+|show_stackframe|delay_abort)|ompi_(?:mpi_abort|rte_abort|mpi_errors_are_fatal\\w*)",
            "MPL_backtrace_show|MPIR_(?:Assert_fail\\w*|Handle_fatal_error|Err_return_comm)|MPID_Abort|MPIDI_CH3_Abort",
            "VMError::.*|JVM_handle_\\w+_signal|(?:java)?[sS]ignalHandler|os::(?:abort|die|fork_and_exec|message_box)"
                    + "|(?:os::\\w+|PosixSignals)::chained_handler|call_chained_handler|report_(?:vm_error|fatal)",
            "_gfortrani?_(?:\\w*backtrace\\w*|\\w+_error(?:_at)?|sys_abort|abort)",
            "__cxa_(?:re)?throw|__cxa_call_terminate|std::terminate|std::__throw_\\w+|__gnu_cxx::__verbose_terminate_handler|__cxxabiv1::__terminate",
            "__(?:asan|sanitizer)(?:::|_report|_print).*"));
    private static final Pattern HANDLER_NAME = Pattern.compile("(?i).*(?:handler|trace|sig|segv|crash_?report).*|");
    private static final Pattern LIBC_MODULE = Pattern.compile(
            "(?:lib(?:c|m|dl|rt|pthread|gcc_s|dyld|[at]san|clang_rt)|ld|ld64|linux|libsystem\\w*|vgpreload\\w*)[.-].*|dyld");
    private static final Pattern LIBC_FUNCTION = Pattern.compile(String.join(
            "|",
            "_+(?:GI|libc|IO|dl|dlerror|int|pthread|interceptor|asan|nptl|futex|lll)_.*",
            "_*w?(?:mem(?:cpy|move|set|cmp|chr|pcpy|align)|str(?:n?(?:len|cpy|cmp|cat|dup|casecmp)|r?chr|chrnul|str|to[ldk]\\w*|error\\w*))"
                    + "(?:_(?:chk|sse|ssse|avx|evex|erms|power|generic|a64fx|sve|simd).*)?",
            "(?:wrap_)?(?:[mc]alloc|realloc|c?free)|malloc_consolidate|unlink_chunk|tcache_\\w+|munmap_chunk|sysmalloc|posix_memalign",
            "v?(?:f|s|sn|as)?printf|f(?:close|flush|write|read|puts|gets)|puts|getenv|bcopy|bzero|qsort|dl(?:open|close|sym)|syscall",
            "exit|_start|start|start_thread|thread_start|_*clone3?|\\(below main\\)|pthread_\\w+|pause|u?sleep|nanosleep|waitpid|wait4|kill|system",
            "operator (?:new|delete)(?:\\[])?"));
    private static final Pattern RUNTIME_MODULE =
            Pattern.compile("lib(?:stdc\\+\\+|c\\+\\+(?:abi)?|gfortran|ifcore\\w*)[.-].*|~.*");
    private static final Pattern RUNTIME_FUNCTION = Pattern.compile(
            "(?:std|__gnu_cxx|__cxxabiv1)::.*|_ZN?K?S[tsa].*|__cxa_.*|_Unwind_.*|(?:java\\.lang\\.invoke|jdk\\.internal\\.(?:foreign|reflect))\\..*");
    private static final int MAX_HANDLER_DEPTH = 64;

    private HandlerFrames() {}

    public static boolean reports(Frame frame) {
        return frame.function() != null && (REPORTING.matcher(frame.name()).matches() || isTrampoline(frame));
    }

    static boolean isTrampoline(Frame frame) {
        return TRAMPOLINE.matcher(frame.name()).matches();
    }

    /** Whether it belongs to a language's own library, which fails only at what its caller gave it. */
    public static boolean isRuntime(Frame frame) {
        return isLibc(frame)
                || RUNTIME_MODULE.matcher(frame.library()).matches()
                || RUNTIME_FUNCTION.matcher(frame.name()).matches();
    }

    public static boolean isLibc(Frame frame) {
        if (frame.module() != null && LIBC_MODULE.matcher(frame.library()).matches()) return true;
        String file = frame.file() == null ? "" : frame.file();
        if (file.contains("sysdeps/") || file.contains("vg_replace_") || file.contains("libsanitizer/")) return true;
        if (LIBC_FUNCTION.matcher(frame.name()).matches()) return true;
        // Reserved names, except for Fortran's module procedures, where nothing says that they lie elsewhere.
        boolean reserved = frame.name().startsWith("__")
                && !frame.name().contains("_MOD_")
                && !frame.name().contains("::");
        return reserved && frame.module() == null && (frame.line() == Frame.UNKNOWN || file.startsWith("./"));
    }

    /** The place of the first frame below the handlers: the one that faulted, or that asked for the abort. */
    public static int depth(Reporter format, List<Frame> frames) {
        if (frames.isEmpty()) return 0;
        Frame top = frames.getFirst();
        boolean stoppedAtFault = !format.printsItself() && top.function() != null && !reports(top) && !isLibc(top);
        if (stoppedAtFault) return 0;
        int depth = 0;
        for (int i = 0; i < Math.min(frames.size(), MAX_HANDLER_DEPTH); i++) {
            if (reports(frames.get(i))) depth = i + 1;
        }
        if (depth > 0 && isTrampoline(frames.get(depth - 1))) return depth;
        return format.printsItself() ? afterNamelessHandlers(format, frames, depth) : depth;
    }

    private static int afterNamelessHandlers(Reporter format, List<Frame> frames, int known) {
        if (known > 0 && isLibc(frames.get(known - 1))) {
            // abort() is called from a static function of UCX's fatal path.
            return known < frames.size() && isNamelessIn("libucs.", frames.get(known)) ? known + 1 : known;
        }
        int limit = Math.min(frames.size() - 1, known + 6);
        for (int i = known; i < limit; i++) {
            Frame frame = frames.get(i);
            if (isLibc(frame)) {
                boolean startsProgram = i + 2 >= frames.size()
                        ? isLibc(frames.get(i + 1))
                        : frames.get(i + 1).name().startsWith("__libc_start");
                boolean handled =
                        i > 0 || format == Reporter.OMPI || format == Reporter.UCX || format == Reporter.GFORTRAN;
                if (frame.function() == null && handled && !startsProgram) return i + 1;
                break;
            }
            if (!mayHandle(
                    format, frame, known == 0 ? "" : frames.get(known - 1).library())) break;
        }
        // Two frames of libgfortran's handler and the trampoline, none of which has a name or a library.
        if (format == Reporter.GFORTRAN
                && known == 0
                && frames.size() > 3
                && frames.stream().limit(3).allMatch(frame -> frame.function() == null)) return 3;
        int depth = known;
        // Where the trampoline is left out, UCX's handler still has up to three frames, and Open MPI's one.
        while (format == Reporter.UCX
                && depth < Math.min(3, frames.size())
                && isNamelessIn("libucs.", frames.get(depth))) depth++;
        boolean vdso =
                format == Reporter.OMPI && depth == 0 && frames.getFirst().module() == null;
        return vdso ? 1 : depth;
    }

    private static boolean mayHandle(Reporter format, Frame frame, String handlerLibrary) {
        if (format == Reporter.GLIBC) return HANDLER_NAME.matcher(frame.name()).matches();
        if (format == Reporter.GFORTRAN) return frame.function() == null;
        boolean sameLibrary = !handlerLibrary.isEmpty() && isNamelessIn(handlerLibrary, frame);
        return sameLibrary
                || isNamelessIn("libucs.", frame)
                || (format == Reporter.OMPI && isNamelessIn("libopen-pal.", frame));
    }

    private static boolean isNamelessIn(String library, Frame frame) {
        return frame.function() == null && frame.library().startsWith(library);
    }
}
