package dev.floe.probes.crash.format;

import java.util.List;

/** Names signals by their number, since their descriptions may be translated. */
public final class Signals {
    private static final List<String> LINUX = List.of(
            ("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU"
                            + " URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
                    .split(" "));
    private static final List<String> MACOS =
            List.of("HUP INT QUIT ILL TRAP ABRT EMT FPE KILL BUS SEGV SYS PIPE ALRM TERM".split(" "));

    private Signals() {}

    /** macOS, which numbers some differently, repeats the number in the description: {@code Bus error: 10}. */
    static String name(int number, String description) {
        List<String> names = description.strip().endsWith(": " + number) ? MACOS : LINUX;
        return number >= 1 && number <= names.size() ? "SIG" + names.get(number - 1) : "SIG" + number;
    }

    /** The signal that a shell or Slurm describes, without a number, in these words. */
    static String described(String description) {
        return switch (description.substring(0, 3)) {
            case "Seg" -> "SIGSEGV";
            case "Bus" -> "SIGBUS";
            case "Ill" -> "SIGILL";
            case "Flo" -> "SIGFPE";
            case "Kil" -> "SIGKILL";
            case "Ter" -> "SIGTERM";
            default -> "SIGABRT";
        };
    }

    /** Takes a number, a name or a shell's description. */
    public static String of(String signal) {
        if (signal.matches("\\d+")) return signal.length() > 2 ? "SIG" + signal : name(Integer.parseInt(signal), "");
        return signal.startsWith("SIG") ? signal : described(signal);
    }
}
