package dev.floe.probes.strict;

import dev.floe.probes.os.Labelled;

/** The kinds of mistake. A rule's name is its constant in lower case, with hyphens. */
public enum Rule implements Labelled {
    TYPE_MISMATCH("Both sides must name the same basic types in the same order. MPI_BYTE matches only MPI_BYTE."),
    TRUNCATION("Give the receive room for the longest message, or ask for the length with MPI_Probe."),
    COLLECTIVE_MISMATCH("All ranks of a communicator must call the same collectives in the same order."),
    ROOT_MISMATCH(
            "All ranks must name the same root. In an intercommunicator it passes MPI_ROOT, and the rest of its side MPI_PROC_NULL."),
    OPERATION_MISMATCH("All ranks must pass the same operation."),
    COUNT_MISMATCH("In a collective, what one rank sends must be exactly what the other expects."),
    MISSING_COLLECTIVE("Every rank of the communicator must make the call."),
    NEEDS_BUFFERING(
            "MPI may block a send until its receive is posted, and a collective until all ranks have come. Reorder the calls, or use MPI_Sendrecv or non-blocking ones."),
    DEADLOCK("Make each call agree with its partner in rank, tag, communicator and order."),
    UNRECEIVED_MESSAGE(
            "Receive every message before MPI_Finalize. Check the destination, the tag and the communicator."),
    UNFINISHED_REQUEST(
            "Complete it with MPI_Wait or MPI_Test, or free it, before its handle is overwritten and before MPI_Finalize."),
    BUFFER_OVERLAP(
            "Memory that MPI writes must not be part of any other transfer until that is complete. Use separate buffers, or MPI_IN_PLACE."),
    SEND_BUFFER_CHANGED("Leave the buffer alone until a wait or a test has completed the send, or send a copy."),
    EARLY_READY_SEND(
            "A ready send may start only once its receive is posted. Synchronize first, or use a standard send."),
    INVALID_ARGUMENT("Correct the argument. Another MPI may fail on it, or do harm without failing."),
    MISSING_FINALIZE("Call MPI_Finalize before the program exits, or MPI_Abort to give up."),
    LEAKED_COMMUNICATOR("Free it with MPI_Comm_free. A library has only so many."),
    LEAKED_DATATYPE("Free it with MPI_Type_free."),
    LEAKED_REQUEST("Free it with MPI_Request_free."),
    LEAKED_WINDOW("Free it with MPI_Win_free."),
    LEAKED_FILE("Close it with MPI_File_close, or its data may be lost.");

    private final String advice;

    Rule(String advice) {
        this.advice = advice;
    }

    public String advice() {
        return advice;
    }
}
