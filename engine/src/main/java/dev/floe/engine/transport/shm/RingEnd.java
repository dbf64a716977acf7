package dev.floe.engine.transport.shm;

import dev.floe.engine.memory.MemoryAccount;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.SharedFile;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.TransportContext;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * One end of a ring in shared memory, with the socket that the ring came through. The socket carries the wake-ups, and
 * its end tells of the peer's, however the peer went.
 */
final class RingEnd {
    private static final MemoryAccount MEMORY = MemoryAccount.named("shm rings");
    private static final MemorySegment BELLS = Arena.global().allocate(64);

    final Peer peer;
    final long address;
    private final TransportContext context;
    private final int socket;
    private final long bytes;

    RingEnd(TransportContext context, Peer peer, int socket, SharedFile file, RingLayout layout) throws OsException {
        this.context = context;
        this.peer = peer;
        this.socket = socket;
        bytes = layout.totalBytes();
        address = file.map(0, bytes, true);
        MEMORY.add(bytes);
        context.watch(socket, false, this::onSignal);
    }

    void wakePeer() {
        // A full socket holds enough wake-ups already, and a closed one is noticed by reading.
        Sockets.send(socket, BELLS, 0, 1);
    }

    private void onSignal() {
        int count = Sockets.receive(socket, BELLS, 0, (int) BELLS.byteSize());
        if (count > 0 || Errno.isRetry(count)) return;
        context.unwatch(socket);
        peer.lost("its shared-memory connection ended, as when a process is killed or exits without closing");
    }

    void close() {
        context.unwatch(socket);
        Libc.close(socket);
        SharedFile.unmap(address, bytes);
        MEMORY.remove(bytes);
    }
}
