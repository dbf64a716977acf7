package dev.floe.engine.bootstrap;

import java.io.IOException;

/** The protocol of somebody else's launcher. */
interface ProcessManager {
    Placement placement();

    /** Blocks until every rank has given its value. */
    byte[][] allgather(int round, byte[] mine) throws IOException;

    /** Says that this rank ends well. */
    void finish() throws IOException;

    /** Asks the launcher to end the job with this status. Another thread may be blocked in {@link #allgather}. */
    void abort(int status, String reason) throws IOException;
}
