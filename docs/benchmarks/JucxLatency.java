import java.nio.ByteBuffer;
import java.util.Arrays;
import org.openucx.jucx.ucp.UcpContext;
import org.openucx.jucx.ucp.UcpEndpoint;
import org.openucx.jucx.ucp.UcpEndpointParams;
import org.openucx.jucx.ucp.UcpParams;
import org.openucx.jucx.ucp.UcpWorker;
import org.openucx.jucx.ucp.UcpWorkerParams;

/** A tagged 8-byte ping-pong between two JUCX workers, one thread each. Prints the median half round trip in nanoseconds. */
public class JucxLatency {
    static final int ROUNDS = 300_000;

    public static void main(String[] arguments) throws Exception {
        UcpWorker[] workers = new UcpWorker[2];
        Arrays.setAll(workers, i -> new UcpContext(new UcpParams().requestTagFeature()).newWorker(new UcpWorkerParams()));
        UcpEndpoint there = workers[0].newEndpoint(new UcpEndpointParams().setUcpAddress(workers[1].getAddress()));
        UcpEndpoint back = workers[1].newEndpoint(new UcpEndpointParams().setUcpAddress(workers[0].getAddress()));
        Thread echo = new Thread(() -> play(workers[1], back, false));
        echo.start();
        long[] laps = Arrays.copyOfRange(play(workers[0], there, true), ROUNDS / 2, ROUNDS);
        echo.join();
        Arrays.sort(laps);
        System.out.println("8 " + laps[laps.length / 2] / 2.0);
    }

    static long[] play(UcpWorker worker, UcpEndpoint peer, boolean leads) {
        ByteBuffer out = ByteBuffer.allocateDirect(8);
        ByteBuffer in = ByteBuffer.allocateDirect(8);
        long[] laps = new long[ROUNDS];
        try {
            for (long i = 0, last = 0; i < ROUNDS; i++) {
                if (leads) worker.progressRequest(peer.sendTaggedNonBlocking(out, 1, null));
                long now = System.nanoTime();
                laps[(int) i] = now - last;
                last = now;
                worker.progressRequest(worker.recvTaggedNonBlocking(in, 1, -1, null));
                if (!leads) worker.progressRequest(peer.sendTaggedNonBlocking(out, 1, null));
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return laps;
    }
}
