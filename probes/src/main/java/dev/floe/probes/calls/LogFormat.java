package dev.floe.probes.calls;

import java.util.List;

/**
 * The file in which a rank logs its calls: a header and records, all of 64-bit words. The monitor's constants are
 * generated from these, so an enum may grow only at its end.
 */
public final class LogFormat {
    /** {@code FLOECALL}. */
    public static final long MAGIC = 0x4c4c4143454f4c46L;

    public static final int VERSION = 1;
    public static final String SUFFIX = ".calls";
    /** Stands where a parameter's number would, before the list of what a call has completed. */
    public static final int COMPLETIONS = 255;

    /** The words of the header. The job's id, its name, the host and its boot id follow as texts. */
    public enum Header {
        MAGIC,
        VERSION,
        FIRST_RECORD,
        USED,
        CUT,
        LAST_SITE,
        THREADS,
        LIMIT,
        RANK,
        SIZE,
        CLOCK_OFFSET,
        STARTED_AT,
        CHECKSUMS,
        HANDLE_BYTES,
        TAG_BOUND
    }

    /** Why a log ends before its rank did. */
    public enum Cut {
        NONE,
        LIMIT,
        NO_ROOM,
        MISSED_CALLS,
        /** Only a reader finds this. */
        DAMAGED
    }

    /** A record's first word holds its kind in 8 bits, its thread in 24, and its length in words in 32. */
    public enum Kind {
        NONE,
        START,
        END,
        POLLS,
        SITE,
        CONSTANT,
        TYPE,
        GROUP,
        CHANGED
    }

    /** How a call has ended. */
    public enum Outcome {
        SUCCESS,
        TRUNCATED,
        FAILED,
        /** The log has no end for it. */
        UNFINISHED
    }

    /** What is known of a completed request. */
    public enum Status {
        KNOWN,
        UNKNOWN,
        CANCELLED
    }

    /** The bits that describe a call. */
    public enum Trait {
        LARGE,
        COLLECTIVE,
        POLLS,
        COMPLETES,
        /** It tells that requests are complete, and leaves them to a later wait. */
        PEEKS,
        TO_ROOT,
        FROM_ROOT,
        /** It makes a request that reads {@code data}. */
        SENDS,
        PERSISTENT,
        ON_FILE,
        FREES_GROUP;

        public int bit() {
            return 1 << ordinal();
        }
    }

    /** The constants whose values a log gives, besides the datatypes and operations. */
    public static final List<String> CONSTANTS = List.of(
            "MPI_ANY_SOURCE",
            "MPI_ANY_TAG",
            "MPI_PROC_NULL",
            "MPI_ROOT",
            "MPI_IN_PLACE",
            "MPI_COMM_NULL",
            "MPI_DATATYPE_NULL",
            "MPI_OP_NULL",
            "MPI_REQUEST_NULL",
            "MPI_ORDER_C",
            "MPI_DISTRIBUTE_BLOCK",
            "MPI_DISTRIBUTE_CYCLIC",
            "MPI_DISTRIBUTE_DFLT_DARG");

    private LogFormat() {}
}
