package dev.floe.probes.settings;

import dev.floe.probes.os.Labelled;
import org.jspecify.annotations.Nullable;

/** Something wrong with, or worth knowing about, one setting or line. */
public record Finding(
        Severity severity,
        Check kind,
        Place place,
        String name,
        @Nullable String value,
        String message,
        @Nullable String suggestion) {
    public enum Severity implements Labelled {
        ERROR,
        WARNING,
        NOTE
    }

    Finding asNote(String reason) {
        return new Finding(Severity.NOTE, kind, place, name, value, message + " " + reason, suggestion);
    }

    Finding at(Place other) {
        return new Finding(severity, kind, other, name, value, message, suggestion);
    }

    boolean is(Check check) {
        return kind == check;
    }
}
