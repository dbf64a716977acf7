package dev.floe.engine.protocol;

import dev.floe.engine.schema.Service;
import dev.floe.engine.spi.Link;

/** A service's two ways to a peer, divided by message size: eager up to a limit, and rendezvous above it. */
public final class SizeRoutes {
    // A copy of the variable that costs one load.
    private static volatile int eagerSetting;

    static {
        ProtocolVariables.EAGER_LIMIT.onChange(SizeRoutes::readSetting);
        readSetting();
    }

    public final Route eager;
    public final Route rendezvous;
    private final Channel channel;

    public SizeRoutes(Channel channel, Service service) {
        eager = channel.route(service, "eager", ProtocolVariables.EAGER_LIMIT.name());
        rendezvous = channel.route(service, "rendezvous", ProtocolVariables.EAGER_LIMIT.name());
        this.channel = channel;
        refresh();
    }

    /** The largest eager message to this peer, or -1 while there is no link. */
    public static int eagerLimit(Channel channel) {
        return Math.min(channel.maxPayload(), eagerSetting);
    }

    /** Whether the user's setting lets a message be eager, whatever the link says. */
    public static boolean allowsEager(long length) {
        return length <= eagerSetting;
    }

    private static void readSetting() {
        eagerSetting = (int) Math.min(Link.PAYLOAD_LIMIT, ProtocolVariables.EAGER_LIMIT.get());
    }

    /** Brings the table in the state file up to date with the link and the variable. */
    public void refresh() {
        if (channel.endKind() != null) return;
        long limit = channel.maxPayload() < 0 ? eagerSetting : eagerLimit(channel);
        eager.covers(0, limit);
        rendezvous.covers(limit + 1, Long.MAX_VALUE);
    }
}
