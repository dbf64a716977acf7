package dev.floe.probes.settings;

import java.util.Arrays;
import java.util.regex.Pattern;

/** A library's version, as it prints it. */
record Release(String text) {
    static final Release UNKNOWN = new Release("");

    private static final Pattern NUMBER = Pattern.compile("\\d{1,6}");

    /** False for an unknown release, as {@link #isBefore} is. */
    boolean isAtLeast(String other) {
        return numbers(text).length > 0 && Arrays.compare(numbers(text), numbers(other)) >= 0;
    }

    boolean isBefore(String other) {
        return numbers(text).length > 0 && !isAtLeast(other);
    }

    private static int[] numbers(String version) {
        return NUMBER.matcher(version)
                .results()
                .mapToInt(number -> Integer.parseInt(number.group()))
                .toArray();
    }
}
