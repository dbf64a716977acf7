package dev.floe.probes.simulation;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import java.lang.foreign.MemorySegment;

/** One direction of a stream: how far it has been written and read. */
final class Streamed {
    // The reader may owe a quarter of the window of 1 MiB before it returns credit.
    private static final long MIN_WINDOW = 3 << 18;

    private final long origin;
    private long started;
    private long written;
    private long read;

    Streamed(Dice dice) {
        origin = dice.below(1 << 16);
    }

    final class Write extends Call {
        private final long length;
        private long end;

        Write(Node node, int peer, long length) {
            super(node, peer);
            this.length = length;
        }

        @Override
        Request start() {
            if (origin + started + length > BYTES.byteSize()) return null;
            MemorySegment data = BYTES.asSlice(origin + started, length);
            started += length;
            end = started;
            return node.worker.endpoint(peer).stream().iwrite(data);
        }

        @Override
        void checkSuccess(Status status) {
            written = Math.max(written, end);
        }

        @Override
        boolean mayBlock() {
            return end - read > MIN_WINDOW && !run.isGone(node.rank(), peer);
        }

        @Override
        boolean mayBeGivenUp() {
            return false;
        }
    }

    final class Read extends Call {
        private final MemorySegment buffer;

        Read(Node node, int peer, long capacity) {
            super(node, peer);
            buffer = run.blank(capacity);
        }

        @Override
        Request start() {
            return node.worker.endpoint(peer).stream().iread(buffer);
        }

        @Override
        void checkSuccess(Status status) {
            if (status.length() == 0) require(run.isGone(node.rank(), peer) && read >= written, "ended early");
            require(read + status.length() <= started, "read what nobody wrote");
            requireBytes(buffer.asSlice(0, status.length()), BYTES.asSlice(origin + read, status.length()));
            read += status.length();
        }

        @Override
        boolean mayFail(RequestException.Kind kind) {
            // A peer that closes says goodbye only to those that it has heard of.
            return super.mayFail(kind) && (read >= written || run.isBroken(node.rank(), peer));
        }

        @Override
        boolean mayBlock() {
            return read == started && !run.isGone(node.rank(), peer);
        }
    }
}
