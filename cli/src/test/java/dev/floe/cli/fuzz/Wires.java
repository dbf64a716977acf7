package dev.floe.cli.fuzz;

import dev.floe.engine.api.Region;
import dev.floe.engine.bootstrap.PmiFuzzing;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.memory.region.RegionKey;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.transport.RingFuzzing;
import dev.floe.engine.transport.WorkerAddress;
import dev.floe.engine.transport.tcp.TcpFuzzing;
import dev.floe.engine.worker.LocalWorker;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.CRC32;

/** The small parsers of what comes from a peer or a launcher. */
final class Wires {
    private Wires() {}

    static final class Tcp implements Parser {
        @Override
        public List<byte[]> seeds() {
            return List.of(new byte[] {8, 0, 0, 0, 1, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0, 42});
        }

        @Override
        public void feed(byte[] input) {
            TcpFuzzing.feedStream(input, new WatchfulPeer(Link.PAYLOAD_LIMIT + 4096));
        }
    }

    static final class Ring implements Parser {
        @Override
        public List<byte[]> seeds() {
            return RingFuzzing.seeds();
        }

        @Override
        public void feed(byte[] input) {
            RingFuzzing.feed(input, WatchfulPeer::new);
        }
    }

    static final class Address implements Parser {
        @Override
        public List<byte[]> seeds() {
            try (LocalWorker worker = Catalog.openWorker(false)) {
                return List.of(worker.address());
            }
        }

        @Override
        public void feed(byte[] input) {
            Parser.unlessRefused(() -> WorkerAddress.decode(input))
                    .ifPresent(address -> address.transports().values().forEach(Address::feedPart));
        }

        private static void feedPart(byte[] part) {
            try {
                TcpFuzzing.feedAddress(part);
            } catch (UnavailableException _) {
                // Refused.
            }
        }
    }

    static final class Key implements Parser {
        @Override
        public List<byte[]> seeds() {
            try (LocalWorker worker = Catalog.openWorker(false);
                    Region region = worker.memory().register(MemorySegment.ofArray(new long[1]))) {
                return List.of(region.key());
            }
        }

        @Override
        public void feed(byte[] input) {
            var _ = Parser.unlessRefused(() -> RegionKey.unpack(withChecksum(input), 0));
        }

        // Left to itself, the fuzzer would seldom get past the checksum.
        private static byte[] withChecksum(byte[] input) {
            int size = input.length < 3 ? 0 : input[2] & 0xff;
            if (size < 8 || size > input.length) return input;
            CRC32 sum = new CRC32();
            sum.update(input, 0, size - Integer.BYTES);
            return ByteBuffer.wrap(input.clone())
                    .putInt(size - Integer.BYTES, (int) sum.getValue())
                    .array();
        }
    }

    static final class Pmi implements Parser {
        private static final String REPLIES = """
                cmd=response_to_init rc=0
                cmd=maxes vallen_max=1024
                cmd=my_kvsname kvsname=a
                cmd=put_result rc=0
                cmd=barrier_out
                cmd=get_result rc=0 value=m00ff
                cmd=get_result rc=0 value=z01
                cmd=finalize_ack
                """;

        @Override
        public List<byte[]> seeds() {
            return List.of(REPLIES.getBytes(StandardCharsets.UTF_8));
        }

        @Override
        public void feed(byte[] input) {
            try {
                PmiFuzzing.feed(input);
            } catch (IOException _) {
                // Refused.
            }
        }
    }
}
