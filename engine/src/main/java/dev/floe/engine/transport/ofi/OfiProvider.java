package dev.floe.engine.transport.ofi;

import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.transport.TransportVariables;
import dev.floe.engine.variable.Overrides;
import dev.floe.engine.variable.Selection;
import java.io.File;

/** The {@code ofi} component. Loading libfabric is slow, so it happens only on request or where it may pay. */
public final class OfiProvider implements TransportProvider {
    public static final String NAME = "ofi";
    private static final String HOW_TO_ASK = "; name it in transport, or set transport_ofi_provider";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public int priority() {
        return 50;
    }

    @Override
    public Transport open(TransportContext context) throws UnavailableException {
        Selection selection = Overrides.of(context).get(TransportVariables.SELECTION);
        boolean asked = selection.isInclude() || !OfiVariables.PROVIDER.get().isBlank();
        if (!asked && context.isSingleHost()) throw new UnavailableException("not needed on one host" + HOW_TO_ASK);
        if (!asked && !hasDevices("infiniband") && !hasDevices("cxi")) {
            throw new UnavailableException("this host has no RDMA device" + HOW_TO_ASK);
        }
        return OfiTransport.open(context, asked);
    }

    static boolean hasDevices(String kind) {
        String[] devices = new File("/sys/class", kind).list();
        return devices != null && devices.length > 0;
    }
}
