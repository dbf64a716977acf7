package dev.floe.probes.host;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** Loopback, and the interfaces that lead MPI astray. Nothing is sent off this host. */
final class NetworkCheckups {
    private static final Pattern HOST_LOCAL =
            Pattern.compile("(docker|virbr|br-|veth|cni|flannel|cali|podman|lxc|lxd|vmnet|vboxnet|kube-).*");
    private static final int TIME_LIMIT_MILLIS = 10_000;

    private NetworkCheckups() {}

    static Checkup loopback() {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket()) {
            client.connect(server.getLocalSocketAddress(), TIME_LIMIT_MILLIS);
            return Checkup.ok(
                    "loopback",
                    "connected to a socket on " + server.getInetAddress().getHostAddress());
        } catch (IOException e) {
            return Checkup.problem(
                    "loopback",
                    "TCP within this host fails: " + e.getMessage(),
                    "Run 'ip link set lo up', and let the firewall pass traffic on lo.");
        }
    }

    static Checkup interfaces() {
        List<String> names = new ArrayList<>();
        try {
            for (NetworkInterface candidate : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                // A bridge without a carrier counts as down, yet MPI offers its address to peers.
                if (candidate.inetAddresses().anyMatch(address -> !address.isLinkLocalAddress()))
                    names.add(candidate.getName());
            }
        } catch (IOException e) {
            return Checkup.warning("interfaces", "cannot be listed: " + e.getMessage(), "See what 'ip address' says.");
        }
        Collections.sort(names);
        List<String> suspects =
                names.stream().filter(HOST_LOCAL.asMatchPredicate()).toList();
        if (suspects.isEmpty()) {
            names.addAll(Host.rdmaDevices());
            return Checkup.ok("interfaces", String.join(", ", names));
        }
        String real = names.stream()
                .filter(name -> !suspects.contains(name) && !name.equals("lo"))
                .findFirst()
                .orElse("lo");
        return Checkup.warning(
                "interfaces",
                "other hosts cannot reach " + String.join(", ", suspects)
                        + ", and a job that picks such an address hangs as it connects",
                "Name the right interface: FLOE_MCA_transport_tcp_interfaces=" + real + ", UCX_NET_DEVICES=" + real
                        + ", OMPI_MCA_btl_tcp_if_include=" + real + ", FI_TCP_IFACE=" + real + ".");
    }
}
