package dev.floe.engine.collective;

import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.RequestChain;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * A non-blocking collective. The blocking algorithm runs on it once and moves nothing: each transfer, copy and reduction is
 * written down as a step, for the worker to run later. So both forms send the same messages and give the same bits.
 */
final class RecordedCall extends CollectiveCall {
    private final List<RequestChain.Step> steps = new ArrayList<>();
    // Earlier steps still need the blocks that an algorithm has outgrown.
    private final List<ScratchMemory> blocks = new ArrayList<>();
    private MemorySegment scratch = MemorySegment.NULL;

    RecordedCall(CollectiveCall counted) {
        super(counted);
    }

    /** Records an algorithm, and starts its steps. */
    Request start(Runnable algorithm) {
        try {
            algorithm.run();
            return wire.chain(describe(), steps, this::releaseScratch);
        } catch (RuntimeException | Error e) {
            releaseScratch();
            throw e;
        }
    }

    private void releaseScratch() {
        blocks.forEach(ScratchMemory::release);
    }

    @Override
    MemorySegment scratch(long atLeast) {
        if (atLeast > scratch.byteSize()) {
            blocks.add(new ScratchMemory());
            scratch = blocks.getLast().atLeast(atLeast);
        }
        return scratch;
    }

    @Override
    void copy(MemorySegment from, MemorySegment into, long length) {
        steps.add(_ -> super.copy(from, into, length));
    }

    /** What the algorithm must be given in place of the user's reduction. */
    Reduction deferred(Reduction reduction) {
        return new Reduction() {
            @Override
            public long elementSize() {
                return reduction.elementSize();
            }

            @Override
            public void combine(MemorySegment into, long intoOffset, MemorySegment from, long fromOffset, long count) {
                steps.add(_ -> reduction.combine(into, intoOffset, from, fromOffset, count));
            }
        };
    }

    @Override
    void send(int peer, MemorySegment data, long offset, long length) {
        steps.add(chain -> startSend(chain, peer, data, offset, length));
    }

    @Override
    void receive(int peer, MemorySegment buffer, long offset, long length) {
        steps.add(chain -> startReceive(chain, peer, buffer, offset, length));
    }

    @Override
    void exchange(
            int to,
            MemorySegment data,
            long dataOffset,
            long dataLength,
            int from,
            MemorySegment buffer,
            long bufferOffset,
            long bufferLength) {
        // The send goes first, so that the peer hears of a disagreement too.
        steps.add(chain -> {
            startSend(chain, to, data, dataOffset, dataLength);
            startReceive(chain, from, buffer, bufferOffset, bufferLength);
        });
    }

    private void startSend(RequestChain chain, int peer, MemorySegment data, long offset, long length) {
        chain.add(wire.startSend(peer, tag, data, offset, length), (_, _) -> {});
    }

    private void startReceive(RequestChain chain, int peer, MemorySegment buffer, long offset, long length) {
        chain.add(wire.receive(peer, tag, CollectiveTag.MATCHED_BITS, buffer, offset, length), (status, failure) -> {
            if (failure != null && failure.kind() == RequestException.Kind.TRUNCATED)
                throw mismatch(peer, excess(length));
            if (failure == null && (status.length() != length || status.tag() != tag))
                throw mismatch(peer, difference(status.length(), length));
        });
    }

    private RequestException mismatch(int peer, String what) {
        return new RequestException(RequestException.Kind.MISMATCH, wire.jobRank(peer), contrast(peer, what));
    }
}
