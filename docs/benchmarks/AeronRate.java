import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.BufferClaim;
import io.aeron.logbuffer.FragmentHandler;

/** Streams 8-byte messages between two threads over Aeron IPC. Prints nanoseconds for each, in the last of three runs. */
public class AeronRate {
    static final int MESSAGES = 10_000_000;
    static final long[] buffer = new long[32];

    public static void main(String[] arguments) throws InterruptedException {
        MediaDriver.Context settings = new MediaDriver.Context().threadingMode(ThreadingMode.SHARED).dirDeleteOnShutdown(true);
        try (MediaDriver driver = MediaDriver.launchEmbedded(settings);
                Aeron aeron = Aeron.connect(new Aeron.Context().aeronDirectoryName(driver.aeronDirectoryName()));
                Subscription subscription = aeron.addSubscription("aeron:ipc", 1);
                ExclusivePublication publication = aeron.addExclusivePublication("aeron:ipc", 1)) {
            while (subscription.imageCount() == 0) Thread.sleep(1);
            long nanos = 0;
            for (int run = 0; run < 3; run++) {
                Thread sender = new Thread(() -> send(publication));
                long start = System.nanoTime();
                sender.start();
                receive(subscription.imageAtIndex(0));
                nanos = System.nanoTime() - start;
                sender.join();
            }
            System.out.println("8 " + (double) nanos / MESSAGES);
        }
    }

    static void send(ExclusivePublication publication) {
        BufferClaim claim = new BufferClaim();
        for (long i = 0; i < MESSAGES; i++) {
            // The driver needs a turn on one of the two cores in order to make room.
            while (publication.tryClaim(Long.BYTES, claim) < 0) Thread.yield();
            claim.buffer().putLong(claim.offset(), i);
            claim.commit();
        }
    }

    static void receive(Image image) {
        FragmentHandler deliver = (data, offset, length, header) -> buffer[16] = data.getLong(offset);
        for (int received = 0; received < MESSAGES; ) {
            int count = image.poll(deliver, 256);
            if (count == 0) Thread.onSpinWait();
            received += count;
        }
    }
}
