package dev.floe.cli.launch;

import dev.floe.engine.os.CFunction;
import java.util.Arrays;
import java.util.Optional;

/** The signals that a launcher sends or reports, by their numbers on Linux. */
enum Signal {
    HUP(1),
    INT(2),
    QUIT(3),
    ILL(4),
    ABRT(6),
    BUS(7),
    FPE(8),
    KILL(9),
    USR1(10),
    SEGV(11),
    USR2(12),
    PIPE(13),
    ALRM(14),
    TERM(15),
    CONT(18),
    XCPU(24),
    XFSZ(25);

    private static final int STATUS_BASE = 128;

    private final int number;

    Signal(int number) {
        this.number = number;
    }

    static Optional<Signal> ofStatus(int status) {
        return Arrays.stream(values())
                .filter(signal -> signal.status() == status)
                .findFirst();
    }

    /** The exit status of a process that this signal ends. */
    int status() {
        return STATUS_BASE + number;
    }

    void sendTo(ProcessHandle process) {
        if (process.isAlive()) CFunction.libc("kill").callInt(process.pid(), number);
    }

    @Override
    public String toString() {
        return "SIG" + name();
    }
}
