package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Verdict;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.Growth;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Rates;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/** How the views write figures and phases. */
public final class Formats {
    private static final Pattern JAVA_FRAME = Pattern.compile("[\\w.$<>]+\\(([^():]+:\\d+)\\)");

    private Formats() {}

    /** Gives {@code 950}, {@code 1.2k} or {@code 34M}. */
    public static String count(double count) {
        double scaled = count;
        int thousands = 0;
        for (; scaled >= 999.5 && thousands < 6; thousands++) scaled /= 1000;
        long tenths = Math.round(scaled * 10);
        boolean whole = tenths >= 100 || (thousands == 0 && tenths % 10 == 0);
        String digits = whole ? Long.toString(Math.round(scaled)) : tenths / 10 + "." + tenths % 10;
        return thousands == 0 ? digits : digits + "kMGTPE".charAt(thousands - 1);
    }

    static String exact(double count) {
        if (count < 0) return "?";
        return count >= Integer.MAX_VALUE ? "inf" : Long.toString((long) count);
    }

    static String bytes(double bytes) {
        if (bytes < 0) return "?";
        String text = bytes >= 0x1p63 ? "inf" : Text.bytes(Math.round(bytes));
        // Three digits are enough to watch.
        int point = text.indexOf('.');
        return point < 3 ? text : text.substring(0, point) + text.substring(point + 2);
    }

    public static String byteRate(double perSecond) {
        return bytes(perSecond) + "/s";
    }

    static String rate(double perSecond) {
        return count(perSecond) + "/s";
    }

    /** Takes 1 for the whole. */
    public static String percent(double share) {
        return share < 0 ? "?" : Math.round(100 * share) + "%";
    }

    /** A time in whole units, which keeps still from one reading to the next; nothing if it is not known. */
    static String age(double millis) {
        if (millis < 0) return "";
        long unit = millis < 1000 ? 1 : millis < 120_000 ? 1000 : millis < 7_200_000 ? 60_000 : 360_000;
        return millis((double) ((long) millis / unit * unit));
    }

    static <T> void addGrowth(Columns<T> columns, Function<T, Growth> growth, DoubleFunction<String> unit) {
        columns.figure("GROWTH", row -> growth.apply(row).perSecond(), row -> growth(growth.apply(row), unit));
    }

    /** Gives {@code +12/s} or {@code -3 KiB/s}. */
    private static Line growth(Growth growth, DoubleFunction<String> unit) {
        if (!growth.isKnown() || growth.change() == 0) return Line.of(growth.isKnown() ? "0" : "?", TextStyle.DIM);
        return Line.of(
                (growth.change() > 0 ? "+" : "-") + unit.apply(Math.abs(growth.perSecond())) + "/s",
                growth.steady() ? TextStyle.WARNING : TextStyle.PLAIN);
    }

    /** The same in words, with the time that is left until a limit. */
    static String growth(Growth growth, DoubleFunction<String> unit, OptionalLong millis) {
        if (!growth.isKnown()) return "";
        String span = " in the last " + age((double) growth.millis());
        if (growth.change() == 0) return "none" + span;
        boolean isNear = millis.isPresent() && millis.getAsLong() < TimeUnit.DAYS.toMillis(1);
        return unit.apply(Math.abs(growth.change()))
                + (growth.change() > 0 ? " more" : " less")
                + span
                + (isNear ? "; at this rate it is full in " + age((double) millis.getAsLong()) : "");
    }

    static String millis(double millis) {
        return millis < 1 ? "0 ms" : Text.duration((long) (millis * 1e6));
    }

    static double[] series(List<Rates> history, ToDoubleFunction<Rates> figure) {
        return history.stream().mapToDouble(figure).toArray();
    }

    static Line phase(ProcessState process) {
        boolean waits = process.phase() == Phase.RUNNING && !process.waits().isEmpty();
        TextStyle style = switch (process.phase()) {
            case RUNNING -> waits ? TextStyle.WARNING : TextStyle.GOOD;
            case STOPPED, DEAD -> TextStyle.BAD;
            case FROZEN -> TextStyle.FROZEN;
            case UNKNOWN -> TextStyle.DIM;
        };
        return Line.of(waits ? "waiting" : process.phase().label(), style);
    }

    static Line state(EndpointState endpoint) {
        TextStyle style =
                endpoint.isOpen() ? TextStyle.GOOD : endpoint.state().equals("failed") ? TextStyle.BAD : TextStyle.DIM;
        return Line.of(endpoint.state(), style);
    }

    /** The socket address in an endpoint's label, or nothing. */
    static String address(EndpointState endpoint) {
        int at = endpoint.label().indexOf(" at ");
        return at < 0 ? "" : endpoint.label().substring(at + 4);
    }

    /** Turns {@code App.main(App.java:9)} into {@code App.java:9}, since a narrow cell would cut off the line. */
    static String withShortSites(String text) {
        return JAVA_FRAME.matcher(text).replaceAll("$1");
    }

    static String traffic(long messages, long bytes) {
        return Text.count(messages, "message") + ", " + Text.bytes(bytes);
    }

    static TextStyle style(Verdict verdict) {
        return switch (verdict) {
            case HEALTHY -> TextStyle.GOOD;
            case WAITING -> TextStyle.WARNING;
            case PEER_FROZEN -> TextStyle.FROZEN;
            case DEADLOCK, PEER_STOPPED, PEER_DEAD -> TextStyle.BAD;
        };
    }
}
