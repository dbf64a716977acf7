package dev.floe.engine.memory.region;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.text.Text;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * What a peer needs to reach a region. Only the token gives a right: the owner, or its {@link RegionRefcount}, checks the rest.
 *
 * @param skew the region's address modulo 8, which decides where atomics are aligned
 * @param descriptor the owner's descriptor of the file that holds the region, or -1 if peers cannot map it
 * @param refcountOffset where the region's refcount is in that file
 */
public record RegionKey(
        String name,
        long token,
        long length,
        Region.Access access,
        int skew,
        long pid,
        int descriptor,
        long refcountOffset) {
    private static final byte MAGIC = 'K';
    private static final byte VERSION = 1;
    private static final int FIXED_BYTES = 41;

    public boolean isWritable() {
        return access == Region.Access.READ_WRITE;
    }

    /** A long name is cut. */
    byte[] pack() {
        ByteBuffer bytes = ByteBuffer.allocate(Region.MAX_KEY_BYTES).limit(Region.MAX_KEY_BYTES - Integer.BYTES);
        bytes.put(MAGIC)
                .put(VERSION)
                .put((byte) 0)
                .put((byte) (isWritable() ? 1 : 0))
                .put((byte) skew);
        bytes.putLong(token)
                .putLong(length)
                .putInt((int) pid)
                .putInt(descriptor)
                .putLong(refcountOffset);
        StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(name), bytes, true);
        int size = bytes.position() + Integer.BYTES;
        bytes.limit(size).put(2, (byte) size).putInt(checksum(bytes, size));
        return Arrays.copyOf(bytes.array(), size);
    }

    /** Reads a key. Bytes after it are ignored, so it may be taken from a receive buffer as it is. */
    public static RegionKey unpack(byte[] packed, int peer) {
        ByteBuffer bytes = ByteBuffer.wrap(packed);
        if (packed.length < FIXED_BYTES || bytes.get() != MAGIC)
            throw refusal(peer, packed, "they do not start like one");
        if (bytes.get() != VERSION) throw refusal(peer, packed, "another release of Floe may have made them");
        int size = Byte.toUnsignedInt(bytes.get());
        if (size < FIXED_BYTES || size > packed.length || bytes.getInt(size - Integer.BYTES) != checksum(bytes, size)) {
            throw refusal(peer, packed, "they were cut short or changed");
        }
        Region.Access access = bytes.get() == 1 ? Region.Access.READ_WRITE : Region.Access.READ_ONLY;
        int skew = bytes.get();
        String name = new String(packed, FIXED_BYTES - Integer.BYTES, size - FIXED_BYTES, StandardCharsets.UTF_8);
        RegionKey key = new RegionKey(
                Text.printable(name),
                bytes.getLong(),
                bytes.getLong(),
                access,
                skew,
                bytes.getInt(),
                bytes.getInt(),
                bytes.getLong());
        if (key.length < 0 || key.token == 0) throw refusal(peer, packed, "they describe no region");
        return key;
    }

    private static int checksum(ByteBuffer bytes, int size) {
        CRC32 sum = new CRC32();
        sum.update(bytes.slice(0, size - Integer.BYTES));
        return (int) sum.getValue();
    }

    private static RequestException refusal(int peer, byte[] packed, String reason) {
        return new RequestException(
                RequestException.Kind.ACCESS,
                peer,
                "these " + packed.length + " bytes are not a region's key: " + reason
                        + ". Pass all that Region.key() gave.");
    }
}
