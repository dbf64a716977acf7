package dev.floe.engine.text;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Collection;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How sizes, times, ranks and untrusted text are shown to people. */
public final class Text {
    private static final String[] BYTE_UNITS = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

    private Text() {}

    /** Spells out control and direction characters, so that no escape sequence reaches a terminal. */
    public static String printable(String text) {
        return escape(text, false);
    }

    /** Like {@link #printable}, but keeps line ends and tabs. */
    public static String printableLines(String text) {
        return escape(text, true);
    }

    private static String escape(String text, boolean keepLayout) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean reordersText = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
            if (reordersText) {
                shown.append(String.format("\\u%04x", (int) c));
            } else if (Character.isISOControl(c) && !(keepLayout && (c == '\n' || c == '\t'))) {
                shown.append(String.format("\\x%02x", (int) c));
            } else {
                shown.append(c);
            }
        }
        return shown.toString();
    }

    /** Gives {@code 512 B}, {@code 64 KiB} or {@code 1.5 MiB}. */
    public static String bytes(long count) {
        double scaled = (double) count;
        int unit = 0;
        while (Math.abs(scaled) >= 1024) {
            scaled /= 1024;
            unit++;
        }
        return oneDecimal(scaled) + " " + BYTE_UNITS[unit];
    }

    /** Gives {@code 80 ns}, {@code 4.9 us}, {@code 12 s} or {@code 3.5 min}. */
    public static String duration(long nanos) {
        double size = Math.abs((double) nanos);
        if (size < 1e3) return nanos + " ns";
        if (size < 1e6) return oneDecimal(nanos / 1e3) + " us";
        if (size < 1e9) return oneDecimal(nanos / 1e6) + " ms";
        if (size < 120e9) return oneDecimal(nanos / 1e9) + " s";
        if (size < 7200e9) return oneDecimal(nanos / 60e9) + " min";
        return oneDecimal(nanos / 3600e9) + " h";
    }

    /** Gives {@code 1 rank} or {@code 3 ranks}. */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    public static String millis(long millis) {
        return duration(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    /** The last part of a path, which may be another host's and so is only text. */
    public static String fileName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public static String firstLine(String text) {
        return text.lines().findFirst().orElse("");
    }

    /** Gives {@code 0-6,9}. */
    public static String ranges(Collection<Integer> numbers) {
        StringJoiner ranges = new StringJoiner(",");
        TreeSet<Integer> left = new TreeSet<>(numbers);
        while (!left.isEmpty()) {
            int first = left.removeFirst();
            int last = first;
            while (left.remove(last + 1)) last++;
            ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
        }
        return ranges.toString();
    }

    /** Gives {@code rank 3} or {@code ranks 0-2,5}. */
    public static String ranks(Collection<Integer> ranks) {
        return (new TreeSet<>(ranks).size() == 1 ? "rank " : "ranks ") + ranges(ranks);
    }

    private static String oneDecimal(double value) {
        long tenths = Math.round(Math.abs(value) * 10);
        return (value < 0 ? "-" : "") + tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10);
    }

    /** Why a file could not be used, without the name of an exception's class. */
    public static String reason(@Nullable IOException failure) {
        return switch (failure) {
            case null -> "no reason is known";
            case NoSuchFileException _ -> "there is no such file or folder";
            case FileAlreadyExistsException _ -> "a file is in the way";
            case NotDirectoryException _ -> "it is not a folder";
            case AccessDeniedException _ -> "permission is denied";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> String.valueOf(failure.getMessage());
        };
    }
}
