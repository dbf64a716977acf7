package dev.floe.probes.calls;

import java.util.Arrays;

/**
 * What became of each of a rank's operations. A first reading of the log learns it, so that the replay knows whose
 * message a wildcard will take, and what will be cancelled, as soon as it is posted.
 */
final class OperationOutcomes {
    // A word has the tag in its upper half, and below that the source and these bits.
    private static final int RESOLVED = 1;
    private static final int WITHDRAWN = 2;
    private static final int CANCELLING = 4;
    private static final int RACED = 8;
    private static final int FLAG_BITS = 4;

    private long[] fates = new long[0];
    private boolean isLearning = true;

    void stopLearning() {
        isLearning = false;
    }

    private void change(Operation operation, long added, long removed) {
        if (!isLearning) return;
        if (operation.ordinal >= fates.length)
            fates = Arrays.copyOf(fates, operation.ordinal + operation.ordinal / 2 + 64);
        fates[operation.ordinal] = (fates[operation.ordinal] & ~removed) | added;
    }

    void withdrawn(Operation operation) {
        change(operation, WITHDRAWN, CANCELLING);
    }

    void cancelling(Operation operation) {
        change(operation, CANCELLING, 0);
    }

    void notCancelled(Operation operation) {
        change(operation, 0, CANCELLING);
    }

    void raced(Operation operation) {
        change(operation, RACED, 0);
    }

    /** @param envelope the source in the upper half, as the program numbers it, and the tag in the lower */
    void received(Operation receive, long envelope) {
        Communicator group = receive.group();
        if (group == null || (receive.postedPeer != Operation.ANY && receive.postedTag != Operation.ANY)) return;
        int source = group.peer((int) (envelope >> 32));
        if (source >= 0 && (int) envelope >= 0)
            change(receive, envelope << 32 | (long) source << FLAG_BITS | RESOLVED, 0);
    }

    void apply(Operation operation) {
        long fate = operation.ordinal < fates.length ? fates[operation.ordinal] : 0;
        if ((fate & RESOLVED) != 0) {
            operation.peer = (int) fate >>> FLAG_BITS;
            operation.tag = (int) (fate >> 32);
        }
        operation.isWithdrawn = (fate & WITHDRAWN) != 0;
        operation.isCertain = (fate & RACED) == 0;
        operation.mayBeCancelled = (fate & CANCELLING) != 0;
        operation.isDoubtful =
                operation.mayBeCancelled || operation.peer == Operation.ANY || operation.tag == Operation.ANY;
    }
}
