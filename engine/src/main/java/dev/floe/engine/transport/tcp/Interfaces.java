package dev.floe.engine.transport.tcp;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.text.Text;
import java.io.IOException;
import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the addresses to listen on. */
public final class Interfaces {
    /** One address of an interface. */
    record Entry(String name, InetAddress address, int mtu) {}

    private Interfaces() {}

    /** The names of the interfaces that a job on several hosts may use, best first. */
    public static List<String> selectedNames() throws IOException {
        return select().stream().map(Entry::name).distinct().toList();
    }

    /** The allowed addresses, in the order in which peers should try them. */
    static List<Entry> select() throws IOException {
        String setting = TcpVariables.INTERFACES.get();
        boolean exclude = setting.strip().startsWith("^");
        List<Predicate<Entry>> rules = new ArrayList<>();
        for (String word : setting.strip().substring(exclude ? 1 : 0).split(",")) {
            if (!word.isBlank()) rules.add(rule(word.strip()));
        }
        List<Entry> all = all();
        List<Entry> chosen;
        if (exclude || rules.isEmpty()) {
            List<Entry> allowed = all.stream()
                    .filter(entry -> rules.stream().noneMatch(rule -> rule.test(entry)))
                    .toList();
            List<Entry> outward = allowed.stream()
                    .filter(entry -> !entry.address.isLoopbackAddress())
                    .toList();
            chosen = outward.isEmpty() ? allowed : outward;
        } else {
            chosen = rules.stream()
                    .flatMap(rule -> all.stream().filter(rule))
                    .distinct()
                    .toList();
        }
        if (chosen.isEmpty()) {
            throw new IOException("no interface matches " + TcpVariables.INTERFACES.name() + "=" + setting
                    + "; this host has "
                    + all.stream()
                            .map(entry -> entry.name + " " + entry.address.getHostAddress())
                            .collect(Collectors.joining(", ")));
        }
        return chosen;
    }

    static List<Entry> all() throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            if (!each.isUp()) continue;
            for (InetAddress address : Collections.list(each.getInetAddresses())) {
                // A link-local address needs a scope, which means nothing on the peer's host.
                if (address instanceof Inet6Address && address.isLinkLocalAddress()) continue;
                entries.add(new Entry(each.getName(), InetAddress.getByAddress(address.getAddress()), each.getMTU()));
            }
        }
        entries.sort(Comparator.comparing((Entry entry) -> isHostLocalBridge(entry.name))
                .thenComparing(entry -> entry.address instanceof Inet6Address)
                .thenComparing(Entry::name));
        return entries;
    }

    private static boolean isHostLocalBridge(String name) {
        return Stream.of("docker", "virbr", "br-", "cni", "podman", "lxc").anyMatch(name::startsWith);
    }

    static Predicate<Entry> rule(String word) {
        int slash = word.indexOf('/');
        if (slash < 0) return entry -> entry.name.equals(word) || isLiteralOf(word, entry.address);
        try {
            byte[] network = InetAddress.ofLiteral(word.substring(0, slash)).getAddress();
            int bits = Objects.checkIndex(Integer.parseInt(word.substring(slash + 1)), network.length * 8 + 1);
            return entry -> sharePrefix(network, entry.address.getAddress(), bits);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new ConfigurationException(TcpVariables.INTERFACES.name() + " [from "
                    + TcpVariables.INTERFACES.resolved().origin() + "] lists '" + Text.printable(word)
                    + "', which is no network. Write a name such as eth0, or a CIDR such as 10.1.0.0/16 or fd00::/8.");
        }
    }

    private static boolean isLiteralOf(String word, InetAddress address) {
        try {
            return InetAddress.ofLiteral(word).equals(address);
        } catch (IllegalArgumentException aName) {
            return false;
        }
    }

    private static boolean sharePrefix(byte[] one, byte[] other, int bits) {
        BigInteger difference = new BigInteger(1, one).xor(new BigInteger(1, other));
        return one.length == other.length && difference.bitLength() <= one.length * 8 - bits;
    }
}
