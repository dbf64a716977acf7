package dev.floe.probes.debug;

import dev.floe.engine.text.Text;
import dev.floe.probes.monitor.MonitorBuild;
import java.util.regex.Pattern;

/**
 * One frame of native code. What is not known is empty, or 0.
 *
 * @param library the path of the mapped file
 * @param offset from the start of that file's first mapping
 */
record NativeFrame(String function, String file, int line, String library, long offset) {
    static final String UNKNOWN = "??";

    private static final Pattern RUNTIME =
            Pattern.compile("(lib(c|m|pthread|rt|stdc\\+\\+|gcc_s|gfortran|gomp|ffi|uc[mpst]|(a|t|ub)san)|ld)[.-].*");
    private static final Pattern SYSTEM_SOURCE =
            Pattern.compile("/usr/(include|lib)/.*|.*/(include/c\\+\\+|lib/python3[.\\d]*)/.*|<frozen .*");
    private static final Pattern PYTHON_MODULE = Pattern.compile(".*/lib(64)?/python3[.\\d]*/.*");
    private static final Pattern START_UP = Pattern.compile(
            "((__libc_start\\w*|start_thread|_start|(__GI_)?_*clone3?)\\b|\\?\\? \\[lib(c|pthread)[.-]).*");

    /** Whether a frame, as text, is one by which the C library starts a thread or the program. */
    static boolean isStartUp(String frame) {
        return START_UP.matcher(frame).matches();
    }

    boolean isInMpi() {
        return MpiCall.LAYER.matcher(Text.fileName(library)).matches();
    }

    boolean isInMonitor() {
        return Text.fileName(library).contains(MonitorBuild.FILE_NAME);
    }

    /** Whether its source is a system header, or a package or extension module that Python has installed. */
    boolean hasSystemSource() {
        return SYSTEM_SOURCE.matcher(file).matches()
                || PYTHON_MODULE.matcher(library).matches();
    }

    boolean isInPython() {
        return PythonStacks.INTERPRETER.matcher(library).matches();
    }

    /** Whether it is of the program or of a library of its own, and not of a language's runtime, MPI or UCX. */
    boolean isUsers() {
        return !(library.isEmpty() && line == 0)
                && !isInMpi()
                && !isInPython()
                && !isStartUp(function)
                && !RUNTIME.matcher(Text.fileName(library)).matches();
    }

    /** Like {@link #name}, with the file of a frame that belongs to MPI, by which {@link MpiCall} knows it. */
    String label() {
        return isInMpi() && !function.equals(UNKNOWN) ? name() + " [" + Text.fileName(library) + "]" : name();
    }

    /** Gives {@code poke (crash.c:3) [libcrash.so+0x1109]}. */
    String describe() {
        return name() + (library.isEmpty() || function.equals(UNKNOWN) ? "" : " " + place());
    }

    /** Like {@link #describe}, but with an offset only where there is no function. */
    String name() {
        if (function.equals(UNKNOWN)) return library.isEmpty() ? UNKNOWN : UNKNOWN + " " + place();
        return line > 0 ? function + " (" + Text.fileName(file) + ":" + line + ")" : function;
    }

    private String place() {
        return "[" + Text.fileName(library) + "+0x" + Long.toHexString(offset) + "]";
    }
}
