package dev.floe.engine.transport.ofi;

import dev.floe.engine.variable.Variable;
import java.time.Duration;

/** The settings of the {@code ofi} transport. */
public final class OfiVariables {
    public static final Variable<String> PROVIDER = Variable.text("transport_ofi_provider", "")
            .level(2)
            .help(
                    "The libfabric provider, such as verbs, efa, cxi or tcp. Setting it opens ofi. Empty takes libfabric's"
                            + " first choice.")
            .declare();

    public static final Variable<String> DOMAIN = Variable.text("transport_ofi_domain", "")
            .level(3)
            .help("The provider's device, such as mlx5_0 or eth0, or several with commas, which the ranks take in"
                    + " turn. Empty takes the first that suits the job, or all cards of cxi or efa in turn.")
            .declare();

    public static final Variable<String> LIBRARY = Variable.text("transport_ofi_library", "libfabric.so.1")
            .level(3)
            .help("The libfabric to load: a path, or a name for the dynamic linker to find.")
            .declare();

    public static final Variable<Long> FRAME_SIZE = Variable.size("transport_ofi_frame_size", "16k")
            .range("2k", "64k")
            .level(5)
            .help("The longest message that this worker takes from the fabric, and the size of each of its buffers.")
            .declare();

    public static final Variable<Duration> CONNECT_TIMEOUT = Variable.time("transport_ofi_connect_timeout", "30s")
            .range("1ms", "inf")
            .level(4)
            .help(
                    "How long the fabric may turn away the first message to a peer, before TCP carries that peer's frames instead.")
            .declare();

    public static final Variable<Long> RMA_THRESHOLD = Variable.size("transport_ofi_rma_threshold", "64k")
            .range("1", "inf")
            .level(4)
            .help(
                    "The shortest put or get between allocated buffers that the fabric's own RMA moves. Shorter ones go as"
                            + " frames.")
            .declare();

    public static final Variable<Actor> ATOMICS = Variable.choice("transport_ofi_atomics", "cpu", Actor.class)
            .level(4)
            .help(
                    "Who makes the atomics on this worker's allocated regions: its CPU, or the fabric. The fabric's are not"
                            + " atomic with the owner's own accesses, such as those of a VarHandle.")
            .declare();

    /** Who makes atomics. */
    public enum Actor {
        CPU,
        FABRIC
    }

    private OfiVariables() {}

    static boolean wantsFabricAtomics() {
        return ATOMICS.get() == Actor.FABRIC;
    }
}
