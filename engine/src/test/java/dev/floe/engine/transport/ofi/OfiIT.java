package dev.floe.engine.transport.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.component.ComponentStatus;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OfiIT {
    @TempDir
    static Path folder;

    private static String library(int major) {
        if (major == 2)
            return Needs.library("ofi").resolve("lib/libfabric.so.1").toString();
        Needs.that(Files.exists(Path.of("/usr/include/rdma/fabric.h")), "the system's libfabric");
        return "libfabric.so.1";
    }

    private static String run(
            String library, String provider, Map<String, String> more, Class<?> main, String... scenes) {
        Map<String, String> environment = new HashMap<>(more);
        environment.put("FI_TCP_IFACE", "lo");
        environment.put("FI_SOCKETS_IFACE", "lo");
        environment.put("FI_UDP_IFACE", "lo");
        environment.put("FLOE_MCA_transport_ofi_library", library);
        environment.put("FLOE_MCA_transport_ofi_provider", provider);
        Child.Result result = Child.run(environment, Child.java(main, scenes));
        assertThat(result.status()).as(result.out() + result.err()).isZero();
        return result.out() + result.err();
    }

    @ParameterizedTest(name = "libfabric {0}.x, {1}")
    @CsvSource({
        "1,tcp,contract atomics-threads",
        "1,sockets,contract atomics",
        "2,tcp,contract threads atomics",
        "2,sockets,contract atomics-shm"
    })
    void providersKeepTheContractAndMoveMemory(int major, String provider, String scenes) {
        assertThat(run(library(major), provider, Map.of(), Scenes.class, ("memory absent " + scenes).split(" ")))
                .contains("library=libfabric " + major + ".", "provider=" + provider, "memory passed")
                .doesNotContain("type=network", "moved by RMA: 0", "will not be used again");
    }

    private static String strict(String fault, String... scenes) throws IOException {
        library(1);
        Path built = folder.resolve("libstrict.so");
        if (!Files.exists(built)) {
            Path source = folder.resolve("strict_fabric.c");
            try (InputStream text = OfiIT.class.getResourceAsStream("strict_fabric.c")) {
                Files.copy(text, source);
            }
            String gcc = Needs.program("gcc").toString();
            Child.Result compiled =
                    Child.run(Map.of(), List.of(gcc, "-shared", "-fPIC", "-o", built.toString(), source.toString()));
            assertThat(compiled.status()).as(compiled.err()).isZero();
        }
        return run(built.toString(), "tcp", Map.of("STRICT_FAULT", fault), Scenes.class, scenes);
    }

    @Test
    void theDemandsOfHardwareAreMetAndAnErrorCompletionFailsThePeer() throws IOException {
        assertThat(strict("", "contract", "memory", "atomics", "atomics-shm", "atomics-gates"))
                .contains("max inject=40 B", "wake-up=timer", "memory passed")
                .doesNotContain("moved by RMA: 0", "will not be used again");
        assertThat(strict("complete", "error", "atomics-error")).contains("atomics-error passed");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void theUdpProviderKeepsTheContract(int major) {
        assertThat(run(library(major), "udp", Map.of(), Scenes.class, "contract"))
                .contains("provider=udp;ofi_rxd", "contract passed");
    }

    @ParameterizedTest
    @CsvSource({
        "recv, fi_recv: Cannot allocate memory",
        "read, fi_cq_read: Input/output error",
        "receive, a receive: No route to host"
    })
    void anErrorOnTheReceivingSideFailsThePeer(String fault, String words) throws IOException {
        assertThat(strict(fault, "lost")).containsPattern("tag 2 failed: .*the fabric failed in " + words);
    }

    @Test
    void aDeadCardIsPassedOverAndAPeerThatTheFabricNeverReachesGetsTcp() throws IOException {
        assertThat(strict("unreachable", "fallback"))
                .contains("transport_ofi_connect_timeout", "Falling back to tcp", "moved by RMA: 0");
    }

    @ParameterizedTest
    @CsvSource({
        "psm3, ib, '', aborts",
        "psm2;ofi_rxm, psm2, '', aborts",
        "psm3, ib, psm3,",
        "efa, efa-direct, efa, 8 KiB",
        "efa, efa, '',"
    })
    void someOffersAreNotTaken(String provider, String network, String wanted, String objection) {
        ProviderInfo offer = new ProviderInfo(0, provider, network, "card", false, 0, 0, 0, 8, 0, 1 << 30, 64);
        if (objection == null) assertThat(offer.objection(wanted)).isNull();
        else assertThat(offer.objection(wanted)).contains(objection);
    }

    @Test
    void ranksTakeTheCardsThatWorkInTurn() throws IOException {
        assertThat(strict("cards", "cards")).contains("cards passed");
    }

    @Test
    void infiniBandCardsAreSharedOutOnlyWhenNamed() {
        List<ProviderInfo> cards = Stream.of("mlx5_0", "mlx5_1")
                .map(name -> new ProviderInfo(0, "verbs;ofi_rxm", "IB-0xfe80", name, false, 0, 0, 0, 8, 0, 1 << 30, 64))
                .toList();
        assertThat(ProviderQuery.inTurn(cards, List.of(), 1)).isEqualTo(cards);
        assertThat(ProviderQuery.inTurn(cards, List.of("mlx5_0", "mlx5_1"), 1)).isEqualTo(cards.reversed());
    }

    @Test
    void whatTheProviderRefusesGoesAsFrames() throws IOException {
        assertThat(strict("refuse", "memory", "atomics-cpu"))
                .contains("so frames carry it", "ulimit -l", "moved by RMA: 0", "has no atomic XOR on 4 bytes");
    }

    @Test
    void whatIsMissingIsAReasonAndNoError() {
        assertThat(run(library(1), "", Map.of(), Reasons.class))
                .contains("not needed on one host", "libfabric is mapped: false");
        assertThat(run("/nowhere/libfabric.so", "tcp", Map.of(), Reasons.class))
                .contains("/nowhere/libfabric.so cannot be loaded");
        assertThat(run(library(2), "tpc", Map.of(), Reasons.class))
                .containsPattern("has no provider 'tpc'.*; it has .*tcp");
        assertThat(run(library(2), "shm", Map.of(), Reasons.class)).contains("shm provider is not used, because");
    }

    static final class Reasons {
        public static void main(String[] arguments) throws IOException {
            Catalog.declareVariables();
            try (LocalWorker worker = Catalog.openWorker(false)) {
                for (ComponentStatus status : worker.transports().statuses()) System.out.println(status.reason());
            }
            System.out.println("libfabric is mapped: "
                    + Files.readString(Path.of("/proc/self/maps")).contains("libfabric"));
        }
    }
}
