package dev.floe.probes.os;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.floe.engine.schema.ChoiceColumn;

/** An enum whose constants users see, in text and in JSON. */
public interface Labelled {
    /** The constant's name in lower case, with hyphens. */
    @JsonValue
    default String label() {
        return ChoiceColumn.label((Enum<?>) this);
    }
}
