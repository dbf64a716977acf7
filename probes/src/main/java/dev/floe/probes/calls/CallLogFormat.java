package dev.floe.probes.calls;

import java.util.List;

/**
 * The file in which a rank logs its calls: a header and records, all of 64-bit words in the host's order. The monitor's
 * constants are generated from these, so an enum may grow only at its end.
 */
public final class CallLogFormat {
    /** {@code FLOECALL}. */
    public static final long MAGIC = 0x4c4c4143454f4c46L;

    public static final int VERSION = 1;
    public static final String SUFFIX = ".calls";
    /** The low bits of a record's first word hold its kind, and those of a list's first word its name. */
    public static final int KIND_BITS = 8;
    /** The room in a site's record for its {@code FILE:LINE}, which a tool fills in. */
    public static final int LOCATION_BYTES = 128;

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
        /** The bits of {@link Ending}. */
        ENDING,
        HANDLE_BYTES,
        TAG_BOUND,
        /** Whether the program has made threads that may call MPI at any time. */
        MAY_BE_CONCURRENT
    }

    /** How far a rank has come to its end. */
    public enum Ending {
        EXITED,
        /** {@code MPI_Finalize} has run the program's callbacks, which may still communicate. */
        PAST_CALLBACKS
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
        /** The site, the time, the arguments, and lists. */
        START,
        /** The time, the outcome, and lists. */
        END,
        /** Ends a poll that found nothing: the time of the last like it, their count, how many were timed, and that time. */
        POLLS,
        /** The site before it, id, traits, address, the binary's size and age; location, call, parameters and binary. */
        SITE,
        /** The value, a datatype's size and extent, and the name. */
        CONSTANT,
        /** The handle, the context, the rank's own index, its first peer's, the number of peers, and runs of ranks. */
        GROUP
    }

    /** A list has its name and its length in one word. A name below these is the index of the argument that points at it. */
    public enum ListName {
        /** The log's length when the call started; then for each request its handle, index and state, and envelope. */
        COMPLETIONS,
        /** The source and the tag of a status. */
        ENVELOPE,
        /** The sites of the sends whose data have changed. */
        CHANGED,
        /** A new datatype's size, extent, true lower bound and true extent. */
        EXTENTS,
        SOURCES,
        TARGETS;

        public int number() {
            return 32 + ordinal();
        }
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
        FILE,
        NEIGHBORS,
        /** Its {@code count} is an int even in the large form. */
        INT_COUNT;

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
            "MPI_STATUS_IGNORE",
            "MPI_UNDEFINED",
            "MPI_ORDER_C");

    private CallLogFormat() {}
}
