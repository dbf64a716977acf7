package dev.floe.tui;

import dev.floe.engine.Floe;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Worker;
import dev.floe.testing.Await;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;

/** A server that only receives and prints its port, or a client with a quiet connection to it and a busy one. */
final class Sink {
    private static final byte[] SECRET = new byte[32];

    private Sink() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Worker worker = Floe.newWorker().name(arguments[0]).threadSafe(true).open();
        if (arguments[0].equals("server")) {
            InetSocketAddress any = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
            Listener listener = worker.listen(any, SECRET, caller -> {
                Endpoint client = caller.accept();
                Thread.startVirtualThread(() -> {
                    while (true) client.receive(1, MemorySegment.ofArray(new long[1]));
                });
            });
            IO.println(listener.address().getPort() + " is the port");
            Thread.sleep(Duration.ofHours(1));
            return;
        }
        InetSocketAddress server =
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[1]));
        worker.connect(server, SECRET, Await.DEADLINE);
        Endpoint busy = worker.connect(server, SECRET, Await.DEADLINE);
        while (true) {
            busy.send(1, MemorySegment.ofArray(new long[1]));
            Thread.sleep(10);
        }
    }
}
