package dev.floe.probes.os;

import dev.floe.engine.os.Platform;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.os.ProcessStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads {@code /proc} and {@code /sys}. What is absent, gone or another user's reads as empty. */
public final class Proc {
    private Proc() {}

    /** The path of one of a process's files, such as {@code maps}. */
    public static String of(long pid, String name) {
        return "/proc/" + pid + "/" + name;
    }

    public static Optional<String> text(String file) {
        return whole(file).map(String::strip);
    }

    /** The rest of the first line that begins with a label, past any colon. */
    public static Optional<String> field(String file, String label) {
        return lines(file).stream()
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).replaceFirst("^\\s*:?\\s*", ""))
                .findFirst();
    }

    public static List<String> lines(String file) {
        return text(file).orElse("").lines().toList();
    }

    /** The names in a folder, in order. */
    public static List<String> entries(String folder) {
        String[] names = Path.of(folder).toFile().list();
        return names == null ? List.of() : Stream.of(names).sorted().toList();
    }

    /** Those of all users. */
    public static List<Long> pids() {
        return entries("/proc").stream()
                .filter(name -> Character.isDigit(name.charAt(0)))
                .map(Long::valueOf)
                .toList();
    }

    /** The program's name, as the kernel has shortened it. */
    public static String name(long pid) {
        return text(of(pid, "comm")).orElse("process");
    }

    /** 0 for a process that is gone or has none. */
    public static long parent(long pid) {
        return ProcessStatus.of(pid).map(ProcessStatus::parent).orElse(0L);
    }

    public static Optional<ProcessIdentity> identity(long pid) {
        try {
            return Optional.of(ProcessIdentity.of(pid));
        } catch (IOException gone) {
            return Optional.empty();
        }
    }

    public static List<String> commandLine(long pid) {
        return whole(of(pid, "cmdline")).map(text -> List.of(text.split("\0"))).orElse(List.of());
    }

    /** The environment with which a process was started. */
    public static Map<String, String> environment(long pid) {
        return environment(whole(of(pid, "environ")).orElse(""));
    }

    /** Takes entries that end in zeros, as a process keeps them. */
    public static Map<String, String> environment(String block) {
        Map<String, String> environment = new HashMap<>();
        for (String entry : block.split("\0")) {
            String[] parts = entry.split("=", 2);
            if (parts.length == 2) environment.put(parts[0], parts[1]);
        }
        return environment;
    }

    /** Whether a file, or the folder of a process, belongs to this user. */
    public static boolean isOwn(Path file) {
        try {
            return Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS)
                    .equals(Platform.userId());
        } catch (IOException gone) {
            return false;
        }
    }

    /** How far Yama restricts ptrace, from 0 to 3. */
    public static Optional<String> ptraceScope() {
        return text("/proc/sys/kernel/yama/ptrace_scope");
    }

    // Names in these files need not be UTF-8, which readString would refuse.
    private static Optional<String> whole(String file) {
        try {
            return Optional.of(new String(Files.readAllBytes(Path.of(file)), StandardCharsets.UTF_8));
        } catch (IOException absent) {
            return Optional.empty();
        }
    }
}
