package dev.floe.cli.launch;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** Up to 64 KiB of what a rank has written last, from which its failure is diagnosed. */
final class OutputTail {
    private static final int HALF = 1 << 15;

    private ByteArrayOutputStream older = new ByteArrayOutputStream();
    private ByteArrayOutputStream newer = new ByteArrayOutputStream();

    synchronized void add(byte[] bytes) {
        int count = Math.min(bytes.length, HALF);
        if (newer.size() + count > HALF) {
            older = newer;
            newer = new ByteArrayOutputStream();
        }
        newer.write(bytes, bytes.length - count, count);
    }

    synchronized byte[] bytes() {
        return ByteBuffer.allocate(older.size() + newer.size())
                .put(older.toByteArray())
                .put(newer.toByteArray())
                .array();
    }
}
