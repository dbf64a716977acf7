package dev.floe.engine.os;

/** Linux error numbers, which x86-64 and AArch64 share. */
public final class Errno {
    public static final int EINTR = 4;
    public static final int EAGAIN = 11;
    public static final int ENFILE = 23;
    public static final int EMFILE = 24;
    public static final int ENOSPC = 28;
    public static final int ETIMEDOUT = 110;
    public static final int ECONNREFUSED = 111;
    public static final int EINPROGRESS = 115;

    private Errno() {}

    /** Whether a call's result only means "not now". */
    public static boolean isRetry(long result) {
        return result == -EAGAIN || result == -EINTR;
    }

    public static boolean isOutOfDescriptors(long result) {
        return result == -EMFILE || result == -ENFILE;
    }

    public static String describe(int errno) {
        String text = Raw.ALL.getString(CFunction.libc("strerror").callLong(errno));
        return errno == EMFILE ? text + "; raise 'ulimit -n'" : text;
    }
}
