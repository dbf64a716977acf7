package dev.floe.probes.settings;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What C's {@code strtol} with base 0 makes of a text.
 *
 * @param rest what it left unread
 * @param isAsMeant false when there was no digit, or a leading zero made the number octal
 */
record CInteger(BigInteger value, String rest, boolean isAsMeant) {
    private static final Pattern START =
            Pattern.compile("\\s*([-+]?)(?:0[xX](\\p{XDigit}{1,40})|(0[0-7]{0,40})|([1-9]\\d{0,40}))");

    static CInteger parse(String text) {
        Matcher start = START.matcher(text);
        if (!start.lookingAt()) return new CInteger(BigInteger.ZERO, "", false);
        int group = start.group(2) != null ? 2 : start.group(3) != null ? 3 : 4;
        BigInteger value = new BigInteger(start.group(1) + start.group(group), group == 2 ? 16 : group == 3 ? 8 : 10);
        return new CInteger(
                value, text.substring(start.end()), group != 3 || value.abs().bitLength() <= 3);
    }
}
