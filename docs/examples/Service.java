import dev.floe.engine.Floe;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Worker;

/** A server and a client with no job. They would usually be two programs that are given the same secret. */
void main() {
    byte[] secret = new SecureRandom().generateSeed(32);
    try (Worker server = Floe.newWorker().name("squares").threadSafe(true).open();
            Worker client = Floe.newWorker().open()) {
        var listener = server.listen(new InetSocketAddress("127.0.0.1", 0), secret, caller -> {
            Endpoint peer = caller.accept();
            Thread.startVirtualThread(() -> {
                long[] number = {0};
                peer.receive(1, MemorySegment.ofArray(number));
                peer.send(2, MemorySegment.ofArray(new long[] {number[0] * number[0]}));
            });
        });

        Endpoint squarer = client.connect(listener.address(), secret, Duration.ofSeconds(30));
        long[] number = {12};
        squarer.send(1, MemorySegment.ofArray(number));
        squarer.receive(2, MemorySegment.ofArray(number));
        IO.println("12 squared is " + number[0] + ", through " + squarer.transport());
    }
}
