import dev.floe.engine.Floe;
import dev.floe.engine.api.ClaimedMessage;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Worker;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/**
 * Answers the calls of {@link RpcClient} on a few threads. A call is a message of any size, and its reply has the same tag.
 * Calls wait in the worker until a thread is free, and a client that has too many waiting is held back.
 */
public final class RpcServer implements AutoCloseable {
    /** Set in the tag of a reply that is an error's text. */
    static final long FAILED = 1L << 62;

    private static final int THREADS = 4;
    private static final int MAX_CALL_BYTES = 1 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Worker worker = Floe.newWorker()
            .name("rpc")
            .threadSafe(true)
            .variable("protocol_tag_unexpected_budget", "64k")
            .open();
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private final UnaryOperator<byte[]> procedure;
    private final Listener listener;
    private volatile boolean stopping;

    public RpcServer(InetSocketAddress address, byte[] secret, UnaryOperator<byte[]> procedure) {
        this.procedure = procedure;
        try {
            listener = worker.listen(address, secret, Listener.Caller::accept);
        } catch (RuntimeException e) {
            worker.close();
            throw e;
        }
        for (int i = 0; i < THREADS; i++) threads.execute(this::serve);
    }

    public InetSocketAddress address() {
        return listener.address();
    }

    private void serve() {
        try {
            while (true) {
                Optional<ClaimedMessage> call = worker.tryClaim(Messenger.ANY_TAG, Duration.ofMillis(200));
                if (call.isPresent()) answer(call.get());
                else if (stopping) return;
            }
        } catch (RequestException _) {
            // The shutdown has run out of patience, and closed the worker.
        }
    }

    private void answer(ClaimedMessage call) {
        Endpoint client = call.replyEndpoint();
        long tag = call.status().tag();
        byte[] reply;
        try (call) {
            if (call.status().length() > MAX_CALL_BYTES) throw new IllegalArgumentException("the call is too long");
            byte[] question = new byte[(int) call.status().length()];
            call.receiveInto(MemorySegment.ofArray(question)).orTimeout(PATIENCE).await();
            reply = procedure.apply(question);
        } catch (RuntimeException e) {
            tag |= FAILED;
            reply = e.toString().getBytes(StandardCharsets.UTF_8);
        }
        try {
            client.isend(tag, MemorySegment.ofArray(reply)).orTimeout(PATIENCE).await();
        } catch (RequestException _) {
            // The client has gone, or it takes no replies and would hold up the others.
            client.close();
        }
    }

    /** Takes no more clients, and answers the calls that are here for as long as its patience lasts. */
    @Override
    public void close() {
        listener.close();
        stopping = true;
        threads.shutdown();
        try (worker) {
            if (!threads.awaitTermination(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) threads.shutdownNow();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Turns text into upper case until the process is told to end. It takes a port, and its secret from RPC_SECRET. */
    public static void main(String[] arguments) {
        String secret = System.getenv("RPC_SECRET");
        if (arguments.length != 1 || secret == null) {
            System.err.println("Give a port, or 0 for any, and put a long random secret into RPC_SECRET.");
            System.exit(2);
        }
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]));
        var server = new RpcServer(address, secret.getBytes(StandardCharsets.UTF_8), RpcServer::toUpperCase);
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        System.out.println("serving on port " + server.address().getPort());
    }

    private static byte[] toUpperCase(byte[] text) {
        return new String(text, StandardCharsets.UTF_8).toUpperCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8);
    }
}
