package dev.floe.recordings.report;

import dev.floe.engine.schema.ChoiceColumn;

/** Why a wait took long. */
enum Cause {
    LATE_SENDER,
    LATE_RECEIVER,
    BACK_PRESSURE,
    TRANSFER,
    GC_PAUSE,
    SAFEPOINT,
    FREEZE,
    PEER_FAILED,
    /** The recording ends before the wait does. */
    UNFINISHED;

    String label() {
        return ChoiceColumn.label(this);
    }
}
