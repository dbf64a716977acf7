package dev.floe.engine.protocol;

import dev.floe.engine.api.Payload;
import dev.floe.engine.memory.guard.GuardMode;
import dev.floe.engine.os.CallSite;
import dev.floe.engine.schema.Service;
import dev.floe.engine.text.Text;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** What the memory guards remember of a request: where it was started, and what a send's buffer held. */
final class RequestGuard {
    private final String site;
    private final long checksum;

    private RequestGuard(String site, long checksum) {
        this.site = site;
        this.checksum = checksum;
    }

    /** Null unless the mode gives something to remember. */
    static @Nullable RequestGuard of(Operation request, GuardMode mode) {
        boolean summed = isSummed(request);
        if (mode != GuardMode.PARANOID && !summed) return null;
        return new RequestGuard(
                mode == GuardMode.PARANOID ? CallSite.capture().location() : "", summed ? sum(request) : -1);
    }

    private static boolean isSummed(Operation request) {
        boolean sendsBuffer = request.service == Service.TAG
                || request.service == Service.ACTIVE_MESSAGE
                || request.service == Service.STREAM
                || request.service == Service.PUT;
        // A request whose frame the link holds has been copied already.
        return request.outbound
                && sendsBuffer
                && request.isPending()
                && request.length > 0
                && (request.payload != null || request.segment.byteSize() > 0);
    }

    private static long sum(Operation request) {
        Payload payload = request.payload;
        if (payload instanceof DetachedPayload detached) return detached.checksum();
        if (payload == null) payload = Payload.of(List.of(request.segment.asSlice(request.offset, request.length)));
        return sum(payload, request.length);
    }

    /** It is -1 for a payload that throws. */
    static long sum(Payload payload, long length) {
        CRC32C crc = new CRC32C();
        byte[] piece = new byte[(int) Math.min(length, 16 << 10)];
        MemorySegment room = MemorySegment.ofArray(piece);
        try {
            for (long done = 0; done < length; done += piece.length) {
                int count = (int) Math.min(piece.length, length - done);
                payload.pack(done, room, 0, count);
                crc.update(piece, 0, count);
            }
        } catch (Throwable unusable) {
            // The request meets the same failure, and reports it.
            return -1;
        }
        return crc.getValue();
    }

    String site() {
        return site;
    }

    /** Says what is wrong with a request that is done, or gives null. */
    @Nullable
    String check(Operation request) {
        if (checksum < 0) return null;
        long now = sum(request);
        if (now < 0 || now == checksum) return null;
        return "The buffer of a " + request.describe() + " (" + Text.bytes(request.length)
                + ") was changed while it was in flight"
                + (site.isEmpty() ? "" : "; it was started at " + site)
                + ". Leave a buffer alone until its request is done.";
    }
}
