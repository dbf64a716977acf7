import dev.floe.engine.Floe;
import dev.floe.engine.Job;

/** Rank 0 uploads a large block to rank 1, whose handler chooses the buffer and replies with its length. */
void main() {
    int upload = 1;
    int receipt = 2;
    try (Job job = Floe.join()) {
        var stored = new AtomicLong();
        job.worker().onMessage(upload, message -> {
            var sender = message.replyEndpoint();
            message.receiveInto(job.allocate(message.length())).whenDone((status, failure) -> {
                var length = MemorySegment.ofArray(new long[] {status.length()});
                sender.isendMessage(receipt, length, MemorySegment.NULL).whenDone((_, _) -> {});
            });
        });
        job.worker().onMessage(receipt, message -> stored.set(message.header().get(ValueLayout.JAVA_LONG, 0)));
        job.barrier(); // every handler is in place

        if (job.rank() == 0) {
            job.endpoint(1).sendMessage(upload, MemorySegment.NULL, job.allocate(1 << 20));
            while (stored.get() == 0) job.worker().progress(Duration.ofSeconds(1));
            IO.println("rank 1 stored " + stored + " bytes");
        }
        job.barrier(); // rank 1 serves while it waits here
    }
}
