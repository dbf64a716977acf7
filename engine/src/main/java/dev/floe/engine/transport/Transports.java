package dev.floe.engine.transport;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.component.ComponentStatus;
import dev.floe.engine.component.Framework;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.state.ErrorLog;
import dev.floe.engine.text.Log;
import dev.floe.engine.variable.Overrides;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** One worker's open transports, and the choice among them for each peer. */
public final class Transports implements AutoCloseable {
    private final Framework<TransportProvider> framework;
    private final Map<String, Transport> open = new LinkedHashMap<>();
    private @Nullable Rdma withAtomics;

    /**
     * The outcome of trying the transports on one peer.
     *
     * @param link null if none connected
     * @param rdma that of the transport which has won
     * @param rejected why each of the others lost, as {@code name: reason}
     */
    public record Choice(
            String transport, @Nullable Link link, @Nullable Rdma rdma, List<String> rejected) {}

    /** Opens the built-in transports and those on the class path, as far as they are selected and available. */
    public Transports(List<TransportProvider> builtIn, TransportContext context) {
        framework = new Framework<>("transport", TransportVariables.SELECTION, Overrides.of(context));
        for (TransportProvider provider : builtIn) framework.register(provider);
        try {
            for (TransportProvider provider : ServiceLoader.load(TransportProvider.class)) framework.register(provider);
        } catch (ServiceConfigurationError e) {
            throw new ConfigurationException("A transport plug-in cannot be loaded: " + e.getMessage());
        }
        framework.open(provider -> {
            Transport transport = provider.open(context);
            open.put(provider.name(), transport);
            return transport;
        });
        for (Transport transport : open.values()) {
            Rdma rdma = transport.rdma();
            if (withAtomics == null && rdma != null && rdma.atomics() != null) withAtomics = rdma;
        }
    }

    /** The open transports by name, highest priority first. */
    public Map<String, Transport> open() {
        return Collections.unmodifiableMap(open);
    }

    /** The network that makes this worker's atomics; null if its CPU does. */
    public @Nullable Rdma withAtomics() {
        return withAtomics;
    }

    public List<ComponentStatus> statuses() {
        return framework.statuses();
    }

    public WorkerAddress address(long unexpectedBudget) {
        Map<String, byte[]> addresses = new LinkedHashMap<>();
        for (Map.Entry<String, Transport> each : open.entrySet())
            addresses.put(each.getKey(), each.getValue().address());
        return new WorkerAddress(
                Platform.hostName(),
                ProcessIdentity.self().pid(),
                unexpectedBudget,
                withAtomics == null ? null : withAtomics.atomicsVariable(),
                addresses);
    }

    public Choice connect(Peer peer, WorkerAddress address) {
        String winner = "";
        Link link = null;
        List<String> rejected = new ArrayList<>();
        for (ComponentStatus candidate : framework.statuses()) {
            String name = candidate.name();
            Transport transport = open.get(name);
            byte[] remote = address.transports().get(name);
            if (transport == null) {
                rejected.add(name + ": " + candidate.reason());
            } else if (remote == null) {
                rejected.add(name + ": the peer does not have it open");
            } else if (link != null) {
                rejected.add(name + ": " + winner + " has a higher priority");
            } else {
                try {
                    link = Objects.requireNonNull(transport.connect(peer, remote), "it gave no link");
                    winner = name;
                } catch (UnavailableException e) {
                    rejected.add(name + ": " + e.getMessage());
                } catch (RuntimeException | Error e) {
                    rejected.add(name + ": it threw " + e);
                    ErrorLog.record("transport", -1, name + " threw " + e + " as it connected");
                    Log.warnOnce(
                            name + " connect", "the transport " + name + " threw " + e + ", so the next one is tried");
                }
            }
        }
        Transport chosen = open.get(winner);
        return new Choice(winner, link, chosen == null ? null : chosen.rdma(), rejected);
    }

    @Override
    public void close() {
        framework.close();
    }
}
