package dev.floe.recordings.report;

import dev.floe.engine.schema.ChoiceColumn;

/** Why a wait took long. */
public enum Cause {
    LATE_SENDER,
    LATE_RECEIVER,
    /** A rank had not yet reached an MPI collective. */
    LATE_MEMBER,
    /** The peer had started an MPI transfer, and then made no call that would move it. */
    NO_PROGRESS,
    /** A service waited for what a client would send next, which is usually idle time. */
    AWAITING_CLIENT,
    BACK_PRESSURE,
    TRANSFER,
    GC_PAUSE,
    SAFEPOINT,
    FREEZE,
    PEER_FAILED,
    /** The recording ends before the wait does. */
    UNFINISHED,
    /** The shorter waits of a rank that had more than a report keeps. */
    UNEXAMINED;

    public String label() {
        return ChoiceColumn.label(this);
    }
}
