package dev.floe.probes.diagnosis;

import dev.floe.probes.model.QueueEntry;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** What to do about a deadlock, in the words of the library that the job uses. */
final class DeadlockAdvice {
    private DeadlockAdvice() {}

    static String of(WaitGraph graph, Collection<Stall> stalls) {
        boolean mpi = graph.isNative();
        List<QueueEntry> entries =
                stalls.stream().map(Stall::entry).filter(Objects::nonNull).toList();
        if (stalls.stream().anyMatch(stall -> stall.process().stage().equals("closing"))) {
            return mpi
                    ? "A rank sends and receives nothing once it is in MPI_Finalize. Match every send, receive and collective before it."
                    : "A rank is closing the job while another still expects something of it. Match every send, receive and collective before the job closes.";
        }
        if (entries.stream().anyMatch(QueueEntry::isCollective)) {
            return "Every rank of a " + (mpi ? "communicator" : "group")
                    + " must reach the same collectives in the same order, and must not need a message that is sent only after one.";
        }
        if (!entries.isEmpty() && entries.stream().allMatch(QueueEntry::isSending)) {
            return "A large or synchronous send ends only when its receive is posted. Post the receive first with "
                    + (mpi ? "MPI_Irecv, use MPI_Sendrecv" : "ireceive") + ", or let one side receive first.";
        }
        return "Check the peers and tags at these lines. If they are right, let one rank send first, or use "
                + (mpi ? "MPI_Irecv and wait for" : "ireceive and await") + " it after the send.";
    }
}
