package dev.floe.engine.catalog;

import dev.floe.engine.bootstrap.BootstrapVariables;
import dev.floe.engine.collective.CollectiveVariables;
import dev.floe.engine.event.EventVariables;
import dev.floe.engine.fault.FaultVariables;
import dev.floe.engine.fault.report.ReportVariables;
import dev.floe.engine.memory.MemoryVariables;
import dev.floe.engine.memory.guard.GuardVariables;
import dev.floe.engine.protocol.ProtocolVariables;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.state.StateVariables;
import dev.floe.engine.transport.TransportVariables;
import dev.floe.engine.transport.ofi.OfiTransport;
import dev.floe.engine.transport.ofi.OfiVariables;
import dev.floe.engine.transport.self.SelfTransport;
import dev.floe.engine.transport.shm.ShmTransport;
import dev.floe.engine.transport.shm.ShmVariables;
import dev.floe.engine.transport.tcp.TcpTransport;
import dev.floe.engine.transport.tcp.TcpVariables;
import dev.floe.engine.variable.Overrides;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.engine.worker.WorkerVariables;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** The lists of what is built in: variables and transports. */
public final class Catalog {
    private Catalog() {}

    /** Makes every variable known to the registry. A variable is declared when its class is initialised. */
    public static void declareVariables() {
        Class<?>[] declarers = {
            StateVariables.class,
            EventVariables.class,
            FaultVariables.class,
            ReportVariables.class,
            GuardVariables.class,
            MemoryVariables.class,
            TransportVariables.class,
            ShmVariables.class,
            TcpVariables.class,
            OfiVariables.class,
            ProtocolVariables.class,
            WorkerVariables.class,
            CollectiveVariables.class,
            BootstrapVariables.class,
        };
        try {
            for (Class<?> declarer : declarers) MethodHandles.lookup().ensureInitialized(declarer);
        } catch (IllegalAccessException e) {
            throw new LinkageError("a class of variables is not public", e);
        }
    }

    public static List<TransportProvider> transports() {
        return List.of(SelfTransport.PROVIDER, ShmTransport.PROVIDER, OfiTransport.PROVIDER, TcpTransport.PROVIDER);
    }

    /** Opens a worker without a job, and without the process's fault handler and control socket. */
    public static LocalWorker openWorker(boolean threadSafe) {
        return openWorker(threadSafe, Overrides.NONE);
    }

    public static LocalWorker openWorker(boolean threadSafe, Overrides variables) {
        LocalWorker worker = new LocalWorker(LocalWorker.Place.ALONE, threadSafe, transports(), variables);
        return worker.start(new byte[][] {worker.address()});
    }
}
