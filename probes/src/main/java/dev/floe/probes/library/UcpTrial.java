package dev.floe.probes.library;

import java.io.Serializable;
import java.util.List;

/**
 * What UCP prints about a context, a worker and an endpoint that were made for the purpose, as {@code ucx_info -p -w
 * -e} shows it.
 *
 * @param endpoint its lanes, and the protocol for each range of sizes; empty unless one was asked for
 */
public record UcpTrial(List<String> context, List<String> worker, List<String> endpoint) implements Serializable {
    /** Where the endpoint's peer is. A peer on another host is played by a worker that offers only its networks. */
    public enum Peer {
        NONE,
        SELF,
        INTRA,
        INTER
    }
}
