import dev.floe.engine.Floe;
import dev.floe.engine.api.ClaimedMessage;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Worker;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Calls an {@link RpcServer} without blocking. Any number of threads may share it. */
public final class RpcClient implements AutoCloseable {
    private final Worker worker = Floe.newWorker()
            .name("rpc-client")
            .threadSafe(true)
            .variable("protocol_send_watermark", "64k")
            .open();
    private final Map<Long, CompletableFuture<byte[]>> calls = new ConcurrentHashMap<>();
    private final AtomicLong lastTag = new AtomicLong();
    private final Endpoint server;

    public RpcClient(InetSocketAddress address, byte[] secret) {
        try {
            server = worker.connect(address, secret, Duration.ofSeconds(30));
        } catch (RuntimeException e) {
            worker.close();
            throw e;
        }
        Thread.startVirtualThread(this::readReplies);
    }

    /** Gives the answer's future, which fails if the server is too far behind or the time runs out. Do not change the question. */
    public CompletableFuture<byte[]> call(byte[] question, Duration timeout) {
        if (server.isOpen() && !server.isWritable())
            return CompletableFuture.failedFuture(new RejectedExecutionException("the server is behind"));
        long tag = lastTag.incrementAndGet();
        var answer = new CompletableFuture<byte[]>().orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
        calls.put(tag, answer);
        answer.whenComplete((_, _) -> calls.remove(tag));
        server.isend(tag, MemorySegment.ofArray(question)).orTimeout(timeout).whenDone((_, failure) -> {
            if (failure != null) answer.completeExceptionally(failure);
        });
        return answer;
    }

    /** Is completed when the server can take another call. */
    public CompletableFuture<Void> whenReady() {
        return server.onWritable();
    }

    private void readReplies() {
        while (true) {
            // A reply that comes too late is claimed as well, and dropped.
            try (ClaimedMessage reply = server.claim(Messenger.ANY_TAG)) {
                long tag = reply.status().tag();
                CompletableFuture<byte[]> answer = calls.get(tag & ~RpcServer.FAILED);
                if (answer == null) continue;
                byte[] bytes = reply.readAllBytes();
                if ((tag & RpcServer.FAILED) == 0) answer.complete(bytes);
                else answer.completeExceptionally(new IllegalStateException(new String(bytes, StandardCharsets.UTF_8)));
            } catch (RequestException end) {
                calls.values().forEach(answer -> answer.completeExceptionally(end));
                return;
            }
        }
    }

    /** Fails the calls that are still unanswered. */
    @Override
    public void close() {
        worker.close();
    }

    /** Makes a number of calls as fast as the server takes them. It takes a port, and its secret from RPC_SECRET. */
    public static void main(String[] arguments) {
        String secret = System.getenv("RPC_SECRET");
        if (arguments.length != 2 || secret == null) {
            System.err.println("Give the server's port and a number of calls, and put its secret into RPC_SECRET.");
            System.exit(2);
        }
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]));
        try (RpcClient client = new RpcClient(address, secret.getBytes(StandardCharsets.UTF_8))) {
            List<CompletableFuture<byte[]>> answers = new ArrayList<>();
            for (int i = 1; i <= Integer.parseInt(arguments[1]); i++) {
                client.whenReady().join();
                answers.add(client.call(("call " + i).getBytes(StandardCharsets.UTF_8), Duration.ofSeconds(30)));
            }
            answers.forEach(CompletableFuture::join);
            System.out.println("the last answer is " + new String(answers.getLast().join(), StandardCharsets.UTF_8));
        }
    }
}
