package dev.floe.engine.transport.ofi;

import dev.floe.engine.api.Region;
import dev.floe.engine.memory.cache.CacheEntry;
import dev.floe.engine.memory.cache.Registrar;
import dev.floe.engine.memory.cache.RegistrationCache;
import dev.floe.engine.spi.Rdma;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** {@code fi_mr_reg} behind a registration cache, which is made at its first use. */
final class MemoryRegistrations implements Registrar<Fabric.Registration>, AutoCloseable {
    private final Fabric fabric;
    private @Nullable RegistrationCache<Fabric.Registration> cache;

    MemoryRegistrations(Fabric fabric) {
        this.fabric = fabric;
    }

    Rdma.Pin pin(MemorySegment segment, Region.Access access) {
        if (cache == null) cache = new RegistrationCache<>("ofi", this);
        RegistrationCache<Fabric.Registration> owner = cache;
        CacheEntry<Fabric.Registration> entry = owner.acquire("transfer", segment, access);
        long base = fabric.offer.demands(Abi.FI_MR_VIRT_ADDR) ? 0 : entry.start();
        Fabric.Registration registration = entry.handle();
        return new Rdma.Pin(
                segment,
                segment.address() - base,
                registration.key(),
                registration.descriptor(),
                () -> owner.release(entry));
    }

    @Override
    public Fabric.Registration register(long address, long length, Region.Access access) {
        long asSource = Abi.FI_WRITE | Abi.FI_REMOTE_READ;
        long asTarget = access == Region.Access.READ_WRITE ? Abi.FI_READ | Abi.FI_REMOTE_WRITE : 0;
        return fabric.register(address, length, asSource | asTarget);
    }

    @Override
    public void deregister(Fabric.Registration registration) {
        fabric.deregister(registration.object());
    }

    @Override
    public void close() {
        if (cache != null) cache.close();
    }
}
