package dev.floe.probes.os;

import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lists of ranks or CPUs, such as {@code 0-3,8}. Commas or spaces part the items. */
public final class Ranges {
    /** The pattern of one number or range. */
    public static final String ITEM = "(\\d{1,6})(?:-(\\d{1,6}))?";

    private static final Pattern RANGE = Pattern.compile(ITEM);

    private Ranges() {}

    /** Leaves out what is no number or range, and a range that reaches the limit. */
    public static BitSet parse(String list, int limit) {
        BitSet numbers = new BitSet();
        for (String item : list.replace(' ', ',').split(",")) {
            Matcher range = RANGE.matcher(item);
            if (!range.matches()) continue;
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first <= last && last < limit) numbers.set(first, last + 1);
        }
        return numbers;
    }
}
