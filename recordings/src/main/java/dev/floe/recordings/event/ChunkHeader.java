package dev.floe.recordings.event;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** The start of a chunk. A JFR file is a row of chunks, each of which can be read on its own. */
record ChunkHeader(ByteBuffer bytes) {
    static final int BYTES = 68;

    private static final int MAGIC = 0x464c5200;
    private static final int NEWEST_VERSION = 2;
    private static final int VERSION_AT = 4;
    private static final int SIZE_AT = 8;
    private static final int METADATA_AT = 24;
    private static final int START_AT = 32;
    private static final int STATE_AT = 64;
    private static final byte UPDATING = (byte) 255;

    /** What the file does not reach reads as zeros. */
    static ChunkHeader read(FileChannel file, long position) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES);
        int count = 0;
        while (bytes.hasRemaining() && count >= 0) count = file.read(bytes, position + bytes.position());
        return new ChunkHeader(bytes.clear());
    }

    /** When the first chunk of a file began, in nanoseconds since the epoch; 0 if it cannot be read. */
    static long startOf(Path file) {
        try (FileChannel channel = FileChannel.open(file)) {
            return read(channel, 0).bytes.getLong(START_AT);
        } catch (IOException unreadable) {
            return 0;
        }
    }

    boolean isJfr() {
        return bytes.getInt(0) == MAGIC;
    }

    boolean isTooNew() {
        return bytes.getShort(VERSION_AT) > NEWEST_VERSION;
    }

    /** While the chunk is being written, how much of it has been flushed. */
    long size() {
        return bytes.getLong(SIZE_AT);
    }

    boolean hasEvents() {
        return size() > BYTES && bytes.getLong(METADATA_AT) != 0;
    }

    boolean isFinished() {
        return bytes.get(STATE_AT) == 0;
    }

    boolean isUpdating() {
        return bytes.get(STATE_AT) == UPDATING;
    }

    /** JFR's parser waits for the rest of a chunk unless its header says that there is none. */
    byte[] asFinished() {
        byte[] copy = new byte[BYTES];
        bytes.get(0, copy);
        copy[STATE_AT] = 0;
        return copy;
    }
}
