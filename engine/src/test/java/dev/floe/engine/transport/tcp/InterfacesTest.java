package dev.floe.engine.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterfacesTest {
    @ParameterizedTest
    @CsvSource({
        "10.1.0.0/16, 10.1.255.3, true",
        "10.1.0.0/16, 10.0.255.3, false",
        "192.168.0.0/23, 192.168.1.9, true",
        "192.168.0.0/24, 192.168.1.9, false",
        "0.0.0.0/0, 200.0.0.1, true",
        "0.0.0.0/1, 200.0.0.1, false",
        "10.0.0.1/32, 10.0.0.1, true",
        "10.0.0.1/32, 10.0.0.0, false",
        "fd00::/8, fd12::1, true",
        "fd00::/8, fc00::1, false",
        "::/0, 10.0.0.1, false"
    })
    void aNetworkHoldsTheAddressesWithItsPrefix(String network, String address, boolean holds) {
        Interfaces.Entry entry = new Interfaces.Entry("eth0", InetAddress.ofLiteral(address), 1500);
        assertThat(Interfaces.rule(network).test(entry)).isEqualTo(holds);
    }
}
