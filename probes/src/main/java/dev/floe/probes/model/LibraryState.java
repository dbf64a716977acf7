package dev.floe.probes.model;

import dev.floe.engine.schema.LibrarySchema;
import dev.floe.engine.schema.LibrarySchema.OwnMemory;
import dev.floe.engine.schema.LibrarySchema.Pools;
import dev.floe.engine.schema.PathSchema.Kind;
import dev.floe.engine.state.RowImage;
import java.util.Optional;

/** What a watched process communicates with. See {@link LibrarySchema}. */
public record LibraryState(String layer, String ucxVersion, String rdmaDevice, OwnMemory ownMemory, Pools pools) {
    static LibraryState of(RowImage row) {
        return new LibraryState(
                row.text(LibrarySchema.LAYER),
                row.text(LibrarySchema.UCX_VERSION),
                row.text(LibrarySchema.RDMA_DEVICE),
                row.known(LibrarySchema.OWN_MEMORY).orElse(OwnMemory.UNKNOWN),
                row.known(LibrarySchema.POOLS).orElse(Pools.UNKNOWN_LAYOUT));
    }

    /** Whether it calls UCP itself. Its peers are then its endpoints, numbered from 1. */
    public boolean isWithoutMpi() {
        return layer.equals("ucp");
    }

    /** Whether such paths take its messages. Windows and collectives may have opened others. */
    boolean sendsOver(Kind kind) {
        return switch (kind) {
            case BTL -> layer.equals("pml ob1");
            case UCX -> layer.endsWith(" ucx") || isWithoutMpi();
            case MTL, OFI -> layer.startsWith("pml cm") || layer.equals("netmod ofi");
        };
    }

    public Optional<String> whyUcxIsAbsent() {
        if (layer.isEmpty() || sendsOver(Kind.UCX)) return Optional.empty();
        return Optional.of("only UCX's pools and caches are read, and the job uses " + layer);
    }

    /** Says why some of UCX's pools or caches are not shown. */
    public Optional<String> whyPoolsAreUnread() {
        return switch (pools) {
            case READ -> Optional.empty();
            case UNKNOWN_VERSION ->
                Optional.of("Floe does not know UCX " + ucxVersion
                        + ", and so reads neither its pools and caches nor its list of variables");
            case UNKNOWN_LAYOUT ->
                Optional.of("some pools or caches of this UCX " + ucxVersion
                        + " are not laid out as Floe expects, and are not counted");
            case FORBIDDEN ->
                Optional.of("UCX's pools and caches are not counted, since process_vm_readv is forbidden there");
        };
    }
}
