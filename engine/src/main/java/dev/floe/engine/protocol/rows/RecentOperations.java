package dev.floe.engine.protocol.rows;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.os.Raw;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.Service;
import dev.floe.engine.text.Text;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** A worker's last operations, for fault reports. */
public final class RecentOperations {
    private static final int LENGTH = 16;
    private static final int ENTRY_BYTES = 32;
    private static final int TAG = 8;
    private static final int BYTES = 16;

    // Native memory needs no check of an index. The field keeps it alive.
    private final MemorySegment entries = Arena.ofAuto().allocate(LENGTH * ENTRY_BYTES, 64);
    private final long address = entries.address();
    private long count;

    /** What stays the same from one operation to the next, packed for {@link #add(long, long, long)}. */
    public static long kind(Service service, boolean outbound, int peer, int context) {
        return (long) peer << 32 | (long) context << 8 | (long) service.ordinal() << 1 | (outbound ? 1 : 0);
    }

    public void add(Service service, boolean outbound, int peer, int context, long tag, long bytes) {
        add(kind(service, outbound, peer, context), tag, bytes);
    }

    public void add(long kind, long tag, long bytes) {
        long entry = Raw.ranged(address) + (count++ & (LENGTH - 1)) * ENTRY_BYTES;
        Raw.putLong(entry, kind);
        Raw.putLong(entry + TAG, tag);
        Raw.putLong(entry + BYTES, bytes);
    }

    public boolean isLatestASend() {
        return (Raw.getLong(Raw.ranged(address) + ((count - 1) & (LENGTH - 1)) * ENTRY_BYTES) & 1) != 0;
    }

    /** Oldest first. Another thread may call it, and may then see the newest entry half written. */
    public List<String> lines(int worker, IntFunction<String> labelOfPeer) {
        List<String> lines = new ArrayList<>();
        for (long i = Math.max(0, count - LENGTH), end = count; i < end; i++) {
            long at = (i & (LENGTH - 1)) * ENTRY_BYTES;
            long packed = entries.get(ValueLayout.JAVA_LONG, at);
            int peer = (int) (packed >> 32);
            Service service = Service.values()[(int) (packed & 0xff) >> 1];
            String other = peer < 0 ? "any source" : labelOfPeer.apply(peer);
            lines.add("worker " + worker + ": "
                    + describe(
                            service,
                            (packed & 1) != 0,
                            other,
                            (int) packed >>> 8,
                            entries.get(ValueLayout.JAVA_LONG, at + TAG))
                    + ", "
                    + Text.bytes(entries.get(ValueLayout.JAVA_LONG, at + BYTES)));
        }
        return lines;
    }

    public static String describe(Service service, boolean outbound, String peer, int context, long tag) {
        String direction = (outbound ? "send to " : "receive from ") + peer;
        return switch (service) {
            case TAG ->
                context % 2 == 1
                        ? "a collective's " + direction
                        : direction + " with " + (tag == Messenger.ANY_TAG ? "any tag" : "tag " + tag);
            case ACTIVE_MESSAGE -> "active message " + tag + (outbound ? " to " : " from ") + peer;
            case STREAM -> (outbound ? "stream write to " : "stream read from ") + peer;
            case PUT -> "put to " + peer;
            case GET -> "get from " + peer;
            case ATOMIC -> "atomic operation on " + peer;
        };
    }

    public static String describe(Service service, boolean outbound) {
        String name = service.isRemoteMemory() ? "" : outbound ? " send" : " receive";
        return ChoiceColumn.label(service) + name + " request";
    }
}
