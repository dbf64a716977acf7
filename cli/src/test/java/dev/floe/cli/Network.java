package dev.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Child;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Network namespaces as the hosts a, b and c, cabled to a bridge in a fourth named switch. Host number N has 10.9.0.N
 * and fd00:9::N on eth0, and every host has 172.17.0.1 on a docker0 that leads nowhere.
 */
public final class Network implements AutoCloseable {
    public final String prefix = "floe-" + UUID.randomUUID() + "-";
    private final List<String> made = new ArrayList<>();

    public void build() {
        add("switch");
        run("switch", "ip link set lo up; ip link add name bridge0 up type bridge mcast_snooping 0");
        addHost("a", 1);
        addHost("b", 2);
        addHost("c", 3);
    }

    private void add(String name) {
        output(List.of("ip", "netns", "add", prefix + name));
        made.add(prefix + name);
    }

    private void addHost(String host, int number) {
        add(host);
        run("switch", """
                ip link add name to-%1$s type veth peer name eth0 netns %2$s%1$s
                ip link set dev to-%1$s master bridge0 up
                """.formatted(host, prefix));
        // Ports differ between hosts, so that a peer's port is free here. Small buffers make a window fill quickly.
        run(host, """
                ip link add name docker0 type veth peer name container0
                ip address add 172.17.0.1/16 dev docker0
                ip address add 10.9.0.%1$d/24 dev eth0
                ip address add fd00:9::%1$d/64 dev eth0 nodad
                for each in lo eth0 docker0 container0; do ip link set dev $each up; done
                cd /proc/sys/net
                echo %1$d0000 %1$d9999 > ipv4/ip_local_port_range
                echo 4096 65536 65536 > ipv4/tcp_rmem
                echo 100 > ipv4/neigh/eth0/mcast_solicit
                echo 100 > ipv6/neigh/eth0/mcast_solicit
                """.formatted(number));
    }

    /** At first a call to a host that is cut off stays pending. After this, it fails within a second or so. */
    void giveUpOnNeighboursQuickly(String host) {
        run(host, """
                for family in ipv4 ipv6; do echo 1 > /proc/sys/net/$family/neigh/eth0/mcast_solicit; done
                ip neighbour flush dev eth0
                """);
    }

    /** Only what the test has started can be in its namespaces. */
    public void endProcessesOf(String host) {
        if (!made.contains(prefix + host)) return;
        output(List.of("ip", "netns", "pids", prefix + host))
                .lines()
                .forEach(pid -> ProcessHandle.of(Long.parseLong(pid)).ifPresent(ProcessHandle::destroyForcibly));
    }

    public List<String> on(String host, List<String> command) {
        List<String> whole = new ArrayList<>(List.of("ip", "netns", "exec", prefix + host));
        whole.addAll(command);
        return whole;
    }

    String run(String host, String script) {
        return output(on(host, List.of("sh", "-ec", script)));
    }

    /** The host's TCP sockets that match a filter of {@code ss}. */
    List<String> sockets(String host, String filter) {
        return run(host, "ss -Htno state " + filter).lines().toList();
    }

    private static String output(List<String> command) {
        Child.Result result = Child.run(Map.of(), command);
        assertThat(result.status()).as("%s: %s", command, result.err()).isZero();
        return result.out();
    }

    @Override
    public void close() {
        for (String name : made) output(List.of("ip", "netns", "delete", name));
    }
}
