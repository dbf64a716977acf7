package dev.floe.engine.spi;

/**
 * A way to move bytes. Name an implementation in {@code META-INF/services/dev.floe.engine.spi.TransportProvider}, or
 * with {@code provides}, and it competes with the built-in ones: each peer is reached by the transport of the highest
 * priority that connects. The priorities are 100 for {@code self}, 80 for {@code shm}, 50 for {@code ofi} and 20
 * for {@code tcp}.
 */
public interface TransportProvider extends Component {
    /**
     * Opens the transport for one worker. It may be called from any thread.
     *
     * @throws UnavailableException with the reason why it cannot work on this host
     */
    Transport open(TransportContext context) throws UnavailableException;
}
