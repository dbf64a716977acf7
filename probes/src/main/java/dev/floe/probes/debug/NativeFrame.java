package dev.floe.probes.debug;

/**
 * One frame of native code. What is not known is empty, or 0.
 *
 * @param library the path of the mapped file
 * @param offset from the start of that file's first mapping
 */
record NativeFrame(String function, String file, int line, String library, long offset) {
    static final String UNKNOWN = "??";

    /** Gives {@code poke (crash.c:3) [libcrash.so+0x1109]}. */
    String describe() {
        return name() + (library.isEmpty() || function.equals(UNKNOWN) ? "" : " " + place());
    }

    /** Like {@link #describe}, but with an offset only where there is no function. */
    String name() {
        if (function.equals(UNKNOWN)) return library.isEmpty() ? UNKNOWN : UNKNOWN + " " + place();
        return line > 0 ? function + " (" + baseName(file) + ":" + line + ")" : function;
    }

    private String place() {
        return "[" + baseName(library) + "+0x" + Long.toHexString(offset) + "]";
    }

    static String baseName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
