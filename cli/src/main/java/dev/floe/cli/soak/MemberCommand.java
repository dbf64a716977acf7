package dev.floe.cli.soak;

/** What the command tells a member: one line of words, answered by one line of numbers. */
enum MemberCommand {
    /** Followed by one port for each other member, or 0 for none. */
    CALL,
    PROGRESS,
    /** Bytes compared, conversations finished, conversations broken, and those under way. */
    TOTALS,
    /** Heap, native memory and descriptors. */
    MEASURE,
    RESET,
    FILL,
    EMPTY,
    SPAWN,
    /** Followed by a port, the first client's number and how many. Answered by their median latency. */
    VISIT
}
