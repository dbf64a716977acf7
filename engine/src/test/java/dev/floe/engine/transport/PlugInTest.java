package dev.floe.engine.transport;

import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.pattern;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.state.Table;
import dev.floe.plugin.QueueTransport;
import dev.floe.testing.Ranks;
import dev.floe.testing.contract.Contract;
import dev.floe.testing.contract.Party;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Transports that come from the service loader get all that their capabilities allow. */
class PlugInTest {
    private static final int BYTES = 1 << 20;

    @TempDir
    Path folder;

    private void run(Class<?> provider, Ranks.Body body) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(TransportProvider.class.getName()), provider.getName());
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, before)) {
            thread.setContextClassLoader(loader);
            Ranks.run(2, "queues", body);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    static Stream<Arguments> scenarios() {
        return Stream.of(
                        QueueTransport.Plain.class,
                        QueueTransport.WithSharedMemory.class,
                        QueueTransport.WithRdma.class)
                .flatMap(provider -> Contract.scenarios().stream()
                        .map(scenario -> Arguments.argumentSet(
                                scenario + " on " + provider.getSimpleName(), scenario, provider)));
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    void keepsTheContract(Contract.Scenario scenario, Class<?> provider) throws IOException {
        run(provider, rank -> scenario.run(new Party(rank, rank.worker())));
    }

    static Stream<Arguments> protocols() {
        return Stream.of(
                Arguments.of(QueueTransport.Plain.class, "frames", 0),
                Arguments.of(QueueTransport.WithSharedMemory.class, "direct", 1),
                Arguments.of(QueueTransport.WithRdma.class, "rma", 0));
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void theProtocolsFollowTheCapabilities(Class<?> provider, String put, long singleCopies) throws IOException {
        run(provider, rank -> {
            MemorySegment buffer = rank.allocate(BYTES);
            if (rank.rank() == 1) {
                try (Region region = rank.worker().memory().register("target", buffer, Region.Access.READ_WRITE)) {
                    rank.send(0, 0, MemorySegment.ofArray(region.key()));
                    rank.barrier();
                    assertPattern(buffer, 1);
                }
                rank.receive(0, 1, buffer);
                assertPattern(buffer, 2);
                rank.barrier();
                return;
            }
            byte[] key = new byte[(int) rank.probe(1, 0).length()];
            rank.receive(1, 0, MemorySegment.ofArray(key));
            try (RemoteRegion region = rank.endpoint(1).unpack(key)) {
                region.put(0, buffer.copyFrom(pattern(1, BYTES, true)));
            }
            rank.barrier();
            rank.send(1, 1, buffer.copyFrom(pattern(2, BYTES, true)));
            assertThat(Table.rowsOf(RouteSchema.TABLE))
                    .filteredOn(row ->
                            row.text(RouteSchema.SERVICE).equals("put") && row.number(RouteSchema.BYTES_SENT) > 0)
                    .extracting(row -> row.text(RouteSchema.PROTOCOL))
                    .containsExactly(put);
            assertThat(Table.rowsOf(EndpointSchema.TABLE).stream()
                            .mapToLong(row -> row.number(EndpointSchema.SINGLE_COPIES_SENT))
                            .sum())
                    .isEqualTo(singleCopies);
            rank.barrier();
        });
    }
}
