package dev.floe.engine.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.spi.Device;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.testing.Ranks;
import dev.floe.testing.contract.Contract;
import dev.floe.testing.contract.Party;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlugInTest {
    @Test
    void aTransportFromTheServiceLoaderKeepsTheContract(@TempDir Path folder) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(TransportProvider.class.getName()), Queues.class.getName());
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, before)) {
            thread.setContextClassLoader(loader);
            Ranks.run(2, "", rank -> {
                Party party = new Party(rank, rank.worker());
                Contract.runAll(party);
                assertThat(party.toNext().transport()).isEqualTo("queues");
            });
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /** Carries frames between the workers of one JVM, with nothing but the exported interfaces. */
    public static final class Queues implements TransportProvider {
        private static final List<Mailbox> MAILBOXES = new CopyOnWriteArrayList<>();

        @Override
        public String name() {
            return "queues";
        }

        @Override
        public int priority() {
            return 90;
        }

        @Override
        public synchronized Transport open(TransportContext context) {
            MAILBOXES.add(new Mailbox(context, MAILBOXES.size(), new ConcurrentLinkedQueue<>()));
            return MAILBOXES.getLast();
        }
    }

    private record Frame(long from, int header, long word, MemorySegment payload) {}

    private record Mailbox(TransportContext context, int number, Queue<Frame> frames) implements Transport {
        @Override
        public byte[] address() {
            return new byte[] {(byte) number};
        }

        @Override
        public Link connect(Peer peer, byte[] address) {
            Mailbox target = Queues.MAILBOXES.get(address[0]);
            return new Link() {
                @Override
                public int maxPayload() {
                    return 8192;
                }

                @Override
                public Outcome send(int header, long word, MemorySegment data, long offset, int length, boolean more) {
                    byte[] copy = data.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE);
                    target.frames.add(new Frame(peer.localId(), header, word, MemorySegment.ofArray(copy)));
                    target.context.wake();
                    return Outcome.SENT;
                }
            };
        }

        @Override
        public int progress() {
            Frame frame = frames.poll();
            Peer peer = frame == null ? null : context.peer(frame.from);
            if (peer != null) peer.receive(frame.header, frame.word, frame.payload, 0, (int) frame.payload.byteSize());
            return frame == null ? 0 : 1;
        }

        @Override
        public boolean arm() {
            return frames.isEmpty();
        }

        @Override
        public void forget(Peer peer) {}

        @Override
        public List<Device> devices() {
            return List.of();
        }

        @Override
        public void close() {}
    }
}
