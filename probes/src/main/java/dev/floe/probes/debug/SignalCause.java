package dev.floe.probes.debug;

/**
 * A fatal signal, with Linux's numbers.
 *
 * @param code its {@code si_code}
 * @param address the address that faulted, or the pid that sent the signal
 */
record SignalCause(int signal, int code, long address) {
    /** Stands for the code of an access to memory, where the code is lost. */
    static final int SOME_ACCESS = 127;

    private static final int SEGV_ACCERR = 2;
    private static final int SIGBUS = 7;
    private static final int SIGSEGV = 11;
    private static final int SI_KERNEL = 128;

    /** A function touches this much below its stack pointer, at most, before it moves it. */
    private static final long STACK_PROBE_BYTES = 1 << 16;

    /** The signal's name, and then those of its codes from 1 on. */
    private String names() {
        return switch (signal) {
            case 3 -> "SIGQUIT";
            case 4 -> "SIGILL ILL_ILLOPC ILL_ILLOPN ILL_ILLADR ILL_ILLTRP ILL_PRVOPC";
            case 5 -> "SIGTRAP TRAP_BRKPT";
            case 6 -> "SIGABRT";
            case SIGBUS -> "SIGBUS BUS_ADRALN BUS_ADRERR BUS_OBJERR BUS_MCEERR_AR BUS_MCEERR_AO";
            case 8 -> "SIGFPE FPE_INTDIV FPE_INTOVF FPE_FLTDIV FPE_FLTOVF FPE_FLTUND FPE_FLTRES FPE_FLTINV";
            case SIGSEGV -> "SIGSEGV SEGV_MAPERR SEGV_ACCERR SEGV_BNDERR SEGV_PKUERR";
            case 31 -> "SIGSYS SYS_SECCOMP";
            default -> "SIGNAL_" + signal;
        };
    }

    static boolean isAboutMemory(int signal) {
        return signal == SIGSEGV || signal == SIGBUS;
    }

    /** Whether memory is there, but its rights forbid the access. */
    boolean isForbidden() {
        return signal == SIGSEGV && code == SEGV_ACCERR;
    }

    /** Whether the address is that of an access to memory. */
    boolean hasDataAddress() {
        return isAboutMemory(signal) && code > 0 && code != SI_KERNEL;
    }

    boolean isStackOverflow(long stackPointer, MemoryMap map) {
        return signal == SIGSEGV
                && hasDataAddress()
                && address >= stackPointer - STACK_PROBE_BYTES
                && (address < stackPointer || (map.isKnown() && !map.isWritable(stackPointer)));
    }

    /** Gives {@code SIGSEGV (SEGV_MAPERR) at address 0x5}. */
    String describe(long ownPid) {
        String[] names = names().split(" ", -1);
        if (code <= 0) return names[0] + (address == ownPid ? "" : ", sent by process " + address);
        // The processor names no address that it cannot even translate.
        if (code == SI_KERNEL)
            return names[0] + " (SI_KERNEL)" + (signal == SIGSEGV ? ", as from a wild or misaligned pointer" : "");
        return names[0]
                + (code < names.length ? " (" + names[code] + ")" : "")
                + (hasDataAddress() ? " at address 0x" + Long.toHexString(address) : "");
    }
}
