package dev.floe.engine.fault;

import dev.floe.engine.fault.report.ThreadDump;

/**
 * The suffixes of the files beside a state file through which a failed process and the tools talk. They are files
 * because a process that has crashed, or has closed its job, serves no control socket.
 */
public final class CompanionFiles {
    /** Exists while the process is frozen. Removing it resumes the process. */
    public static final String FROZEN = ".frozen";

    /** Exists while the process runs fault actions that take time. A launcher must not end it meanwhile. */
    public static final String BUSY = ".busy";

    /** A copy of the JVM's error log, made at a native fault. */
    public static final String ERROR_LOG = ".hs_err";

    /** A copy of a watched process's memory map, made at its fault. */
    public static final String MAPS = ".maps";

    /** Every thread's stack at the latest fault, in the form of {@link ThreadDump}. */
    public static final String STACKS = ".stacks";

    /** Asks the process to open its debug port. The process removes it when it has done so. */
    public static final String DEBUG_REQUEST = ".debug";

    private CompanionFiles() {}
}
