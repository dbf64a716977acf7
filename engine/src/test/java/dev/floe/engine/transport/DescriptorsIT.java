package dev.floe.engine.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.Floe;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.testing.Child;
import java.io.File;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A process that has run out of descriptors. Each case has one of its own, in which nothing has connected yet. */
class DescriptorsIT {
    @TempDir
    static Path folder;

    // From a folder, the JVM would need a descriptor for each class that it loads.
    private static String run(String transport, String side, int left) throws Exception {
        Path jar = folder.resolve("engine.jar");
        if (!Files.exists(jar)) {
            Path classes = Path.of(Floe.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            String[] arguments = {"--create", "--no-compress", "--file", jar.toString(), "-C", classes.toString(), "dev"
            };
            assertThat(java.util.spi.ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments))
                    .isZero();
        }
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n 256 && exec \"$@\"", "sh"));
        command.addAll(Child.java(Starved.class, side, Integer.toString(left)));
        int classPath = command.indexOf("-cp") + 1;
        command.set(classPath, jar + File.pathSeparator + command.get(classPath));
        Child.Result result = Child.run(Map.of("FLOE_MCA_transport", transport), command);
        assertThat(result.status()).as(result.err()).isZero();
        return result.out();
    }

    @Test
    void aFirstMessageArrivesWithOneLeft() throws Exception {
        assertThat(run("shm", "receiver", 1)).contains("received");
    }

    @ParameterizedTest
    @CsvSource({"'shm,tcp', receiver, 0", "'shm,tcp', sender, 1", "shm, sender, 0", "tcp, sender, 1"})
    void otherwiseARequestFailsAndNamesTheLimit(String transport, String side, int left) throws Exception {
        assertThat(run(transport, side, left)).contains("PEER_FAILED", "ulimit -n");
    }

    static final class Starved {
        public static void main(String[] arguments) {
            Catalog.declareVariables();
            List<LocalWorker> ranks = IntStream.range(0, 2)
                    .mapToObj(rank ->
                            new LocalWorker(new LocalWorker.Place(true, rank, 2, true), false, Catalog.transports()))
                    .toList();
            byte[][] addresses = ranks.stream().map(LocalWorker::address).toArray(byte[][]::new);
            for (LocalWorker rank : ranks) rank.start(addresses);
            Endpoint toReceiver = ranks.get(0).endpoint(1);
            boolean receiverStarves = arguments[0].equals("receiver");
            if (receiverStarves) toReceiver.send(1, MemorySegment.NULL);
            exhaust(Integer.parseInt(arguments[1]));
            try {
                if (!receiverStarves) toReceiver.send(1, MemorySegment.NULL);
                // Only a look at its descriptors shows it the caller. A receive by rank would first connect back.
                ranks.get(1).progress();
                ranks.get(1).progress();
                ranks.get(1).endpoint(0).receive(1, MemorySegment.NULL);
                System.out.println("received");
            } catch (RequestException e) {
                System.out.println(e.kind() + ": " + e.getMessage());
            }
            System.exit(0);
        }

        private static void exhaust(int left) {
            ArrayDeque<Integer> taken = new ArrayDeque<>();
            try {
                while (true) taken.push(Sockets.open(Sockets.AF_UNIX));
            } catch (OsException full) {
                for (int i = 0; i < left; i++) Libc.close(taken.pop());
            }
        }
    }
}
