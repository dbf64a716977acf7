package dev.floe.engine.memory.cache;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.Raw;

/**
 * Registration for transports with no hardware: the kernel brings the pages in, as it does to pin them. That also
 * proves that they exist and allow the access, so that a wild address is an error now and not a crash later.
 */
public final class Pages implements Registrar<Long> {
    /** The size of a page. */
    public static final long BYTES = CFunction.libc("getpagesize").callInt();

    private static final CFunction ADVISE = CFunction.libc("madvise");
    private static final int POPULATE_READ = 22;
    private static final int POPULATE_WRITE = 23;
    private static final int ENOMEM = 12;
    private static final int EINVAL = 22;
    // Linux learnt this advice in 5.14. Before that, addresses are taken on trust.
    private static final boolean SUPPORTED = ADVISE.callInt(0, 0, POPULATE_READ) == 0;

    /** Gives why the range does not allow the access, or an empty text if it does. */
    public static String probe(long address, long length, Region.Access access) {
        if (!SUPPORTED || length == 0) return "";
        boolean write = access == Region.Access.READ_WRITE;
        long start = address & -BYTES;
        int advice = write ? POPULATE_WRITE : POPULATE_READ;
        int result;
        do {
            result = ADVISE.callInt(Raw.ALL, start, address + length - start, advice, 0, 0, 0);
        } while (result == -Errno.EINTR);
        return switch (-result) {
            case 0 -> "";
            case ENOMEM -> "it is not mapped";
            case EINVAL -> "its pages are not " + (write ? "writable" : "readable");
            default -> "its pages cannot be brought in: " + Errno.describe(-result);
        };
    }

    @Override
    public Long register(long address, long length, Region.Access access) {
        String obstacle = probe(address, length, access);
        if (!obstacle.isEmpty()) throw new RequestException(RequestException.Kind.ACCESS, -1, obstacle);
        return address;
    }

    @Override
    public void deregister(Long handle) {
        // The pages were not locked, so the kernel needs no word.
    }
}
