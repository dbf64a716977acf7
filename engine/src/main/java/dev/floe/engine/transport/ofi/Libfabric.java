package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.text.Text;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;

/** The few functions that libfabric exports. It is never unloaded, since providers leave threads and exit hooks. */
final class Libfabric {
    private static final int OLDEST_VERSION = 1 << 16 | 9;
    // Below 1.18, EFA does not use its cards' RDMA.
    private static final int WRITTEN_FOR_VERSION = 1 << 16 | 18;

    final CFunction getInfo;
    final CFunction copyInfo;
    final CFunction freeInfo;
    final CFunction fabric;
    private final CFunction errorText;
    private final int version;

    private Libfabric(String name, SymbolLookup symbols) throws UnavailableException {
        version = find(name, symbols, "fi_version").callInt();
        getInfo = find(name, symbols, "fi_getinfo");
        copyInfo = find(name, symbols, "fi_dupinfo");
        freeInfo = find(name, symbols, "fi_freeinfo");
        fabric = find(name, symbols, "fi_fabric");
        errorText = find(name, symbols, "fi_strerror");
        if (version < OLDEST_VERSION) throw new UnavailableException(this + " is too old; 1.9 is the oldest that fits");
    }

    static Libfabric load() throws UnavailableException {
        // PSM takes the JVM's signals as it loads. The providers' own cache patches libc, and Floe has a cache already.
        Libc.setenv("IPATH_NO_BACKTRACE", "1", false);
        // cxi needs that cache for the memory that it registers by itself.
        if (!hasDevices("cxi")) Libc.setenv("FI_MR_CACHE_MONITOR", "disabled", false);
        String name = OfiVariables.LIBRARY.get();
        try {
            return new Libfabric(name, SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalArgumentException e) {
            throw new UnavailableException(
                    Text.printable(name) + " cannot be loaded; install libfabric, or set "
                            + OfiVariables.LIBRARY.name(),
                    e);
        }
    }

    static boolean hasDevices(String kind) {
        String[] devices = new File("/sys/class", kind).list();
        return devices != null && devices.length > 0;
    }

    private static CFunction find(String library, SymbolLookup symbols, String name) throws UnavailableException {
        return new CFunction(
                name,
                symbols.find(name)
                        .orElseThrow(() -> new UnavailableException(
                                Text.printable(library) + " is no libfabric: it lacks " + name)));
    }

    int apiVersion() {
        return Math.min(version, WRITTEN_FOR_VERSION);
    }

    /** Such as {@code fi_enable: No such device}. The code may have either sign. */
    String describe(String call, int code) {
        return call + ": " + Raw.ALL.getString(errorText.callLong(Math.abs(code)));
    }

    void check(String call, int result) throws UnavailableException {
        if (result < 0) throw new UnavailableException(describe(call, result));
    }

    @Override
    public String toString() {
        return "libfabric " + (version >> 16) + "." + (version & 0xffff);
    }
}
