package dev.floe.engine.memory.cache;

import dev.floe.engine.api.Region;

/** The costly step that a {@link RegistrationCache} saves, such as pinning pages for a network card. */
public interface Registrar<H> {
    /** Gives a handle for the range, or throws a {@link dev.floe.engine.api.RequestException}. */
    H register(long address, long length, Region.Access access);

    /** Called once for each handle. The memory may be gone already. */
    void deregister(H handle);
}
