package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The groups of a match. A number whose group did not match is {@link Frame#UNKNOWN}. */
class Groups {
    private final MatchResult match;

    Groups(MatchResult match) {
        this.match = match;
    }

    final String group(int group) {
        return match.group(group);
    }

    final @Nullable String optional(int group) {
        return match.group(group);
    }

    final int decimal(int group) {
        String digits = optional(group);
        return digits == null ? Frame.UNKNOWN : Integer.parseInt(digits);
    }

    final long hex(int group) {
        String digits = optional(group);
        if (digits == null) return Frame.UNKNOWN;
        return digits.contains("nil") ? 0 : Long.parseUnsignedLong(digits.replace("0x", ""), 16);
    }

    /** Every match of another pattern within a group. */
    final List<Groups> allIn(int group, Pattern pattern) {
        return pattern.matcher(group(group)).results().map(Groups::new).toList();
    }
}
