package dev.floe.engine.protocol;

import dev.floe.engine.protocol.rows.Route;
import dev.floe.engine.schema.Service;

/** A service's two ways to a peer, divided by message size: eager up to a limit, and rendezvous above it. */
public final class SizeRoutes {
    public final Route eager;
    public final Route rendezvous;
    private final Channel channel;

    public SizeRoutes(Channel channel, Service service) {
        eager = channel.route(service, "eager", ProtocolVariables.EAGER_LIMIT.name());
        rendezvous = channel.route(service, "rendezvous", ProtocolVariables.EAGER_LIMIT.name());
        this.channel = channel;
        refresh();
    }

    /** Brings the table in the state file up to date with the link and the variable. */
    public void refresh() {
        if (channel.endKind() != null) return;
        long limit = channel.maxPayload() < 0 ? channel.eagerSetting.bytes() : channel.eagerLimit();
        eager.covers(0, limit);
        rendezvous.covers(limit + 1, Long.MAX_VALUE);
    }
}
