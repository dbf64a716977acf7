package dev.floe.engine.variable;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A number with a unit and a range: a size, a count or a time. */
abstract class Quantity<T> extends ValueType<T> {
    private static final int MAX_NUMBER_LENGTH = 64;
    private static final long NO_SUCH_UNIT = 0;

    private long min;
    private long max = Long.MAX_VALUE;

    Quantity(String name, String syntax, long min) {
        super(name, syntax, List.of());
        this.min = min;
    }

    /** Gives how many of the smallest unit a suffix stands for. */
    abstract long unit(String suffix);

    abstract T box(long amount);

    abstract String format(long amount);

    /** Tells whether a fraction of the smallest unit may be dropped, as in 0.1k. */
    boolean rounds(long unit) {
        return unit > 1;
    }

    void limit(long min, long max) {
        this.min = min;
        this.max = max;
    }

    @Override
    @Nullable
    T parse(String text) {
        Long amount = amount(text);
        return amount == null || amount < min || amount > max ? null : box(amount);
    }

    @Override
    String allowed() {
        String range = "";
        if (max != Long.MAX_VALUE) {
            range = " from " + format(min) + " to " + format(max);
        } else if (min != Long.MIN_VALUE) {
            range = min == 0 ? ", not negative" : " of at least " + format(min);
        }
        return super.allowed() + range + (max == Long.MAX_VALUE ? ", or inf" : "");
    }

    @Nullable
    Long amount(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        if (lower.equals("inf") || lower.equals("infinity") || lower.equals("unlimited")) return Long.MAX_VALUE;
        int end = 0;
        while (end < lower.length() && "0123456789.+-".indexOf(lower.charAt(end)) >= 0) end++;
        if (end == 0 || end > MAX_NUMBER_LENGTH) return null;
        try {
            if (lower.startsWith("0x") && lower.indexOf('-') < 0) {
                return Math.multiplyExact(Long.parseLong(lower.substring(2), 16), unit(""));
            }
            long unit = unit(lower.substring(end).strip());
            return unit == NO_SUCH_UNIT ? null : scale(lower.substring(0, end), unit);
        } catch (NumberFormatException | ArithmeticException notANumberOrTooLarge) {
            return null;
        }
    }

    private long scale(String number, long unit) {
        if (number.indexOf('.') < 0) return Math.multiplyExact(Long.parseLong(number), unit);
        return new BigDecimal(number)
                .multiply(BigDecimal.valueOf(unit))
                .setScale(0, rounds(unit) ? RoundingMode.UP : RoundingMode.UNNECESSARY)
                .longValueExact();
    }

    /** Every suffix is a power of 1024, as in UCX and Open MPI. */
    private static long binaryUnit(String suffix) {
        return switch (suffix) {
            case "", "b", "byte", "bytes" -> 1;
            case "k", "kb", "ki", "kib" -> 1L << 10;
            case "m", "mb", "mi", "mib" -> 1L << 20;
            case "g", "gb", "gi", "gib" -> 1L << 30;
            case "t", "tb", "ti", "tib" -> 1L << 40;
            default -> NO_SUCH_UNIT;
        };
    }

    static final class Size extends Quantity<Long> {
        Size() {
            super("size", "a size (such as 4096, 64k, 2MB or 1.5MiB)", 0);
        }

        @Override
        long unit(String suffix) {
            return binaryUnit(suffix);
        }

        @Override
        Long box(long amount) {
            return amount;
        }

        @Override
        String format(long amount) {
            int power = amount == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(amount) / 10, 4);
            return (amount >> (10 * power)) + (power == 0 ? "" : "kmgt".substring(power - 1, power));
        }
    }

    static final class Count extends Quantity<Long> {
        Count() {
            super("integer", "a whole number", Long.MIN_VALUE);
        }

        @Override
        long unit(String suffix) {
            return suffix.contains("b") ? NO_SUCH_UNIT : binaryUnit(suffix);
        }

        @Override
        boolean rounds(long unit) {
            return false;
        }

        @Override
        Long box(long amount) {
            return amount;
        }

        @Override
        String format(long amount) {
            return Long.toString(amount);
        }
    }

    static final class Time extends Quantity<Duration> {
        private static final String[] SUFFIXES = {"h", "min", "s", "ms", "us"};

        Time() {
            super("time", "a time (such as 50us, 200ms, 1.5s or 10min)", 0);
        }

        @Override
        long unit(String suffix) {
            return switch (suffix) {
                case "ns", "nsec" -> 1;
                case "us", "usec", "\u00b5s", "\u03bcs" -> 1_000;
                case "ms", "msec" -> 1_000_000;
                case "", "s", "sec", "secs", "second", "seconds" -> 1_000_000_000;
                case "m", "min", "mins", "minute", "minutes" -> 60_000_000_000L;
                case "h", "hour", "hours" -> 3_600_000_000_000L;
                case "d", "day", "days" -> 86_400_000_000_000L;
                default -> NO_SUCH_UNIT;
            };
        }

        @Override
        Duration box(long amount) {
            return Duration.ofNanos(amount);
        }

        @Override
        String format(long amount) {
            if (amount == 0) return "0";
            for (String suffix : SUFFIXES) {
                if (amount % unit(suffix) == 0) return amount / unit(suffix) + suffix;
            }
            return amount + "ns";
        }
    }
}
