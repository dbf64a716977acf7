package dev.floe.probes.settings;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Something wrong with, or worth knowing about, one setting or line. */
public record Finding(
        Severity severity,
        String kind,
        Place place,
        String name,
        @Nullable String value,
        String message,
        @Nullable String suggestion) {
    public enum Severity {
        ERROR,
        WARNING,
        NOTE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Finding unreadable(Place place, String message) {
        return new Finding(Severity.ERROR, "syntax", place, "", null, message, null);
    }
}
