package dev.floe.engine.transport.ofi;

import dev.floe.engine.spi.UnavailableException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * What a peer needs in order to send to a worker through the fabric, and to watch that it lives.
 *
 * @param dialect the provider and the format of its addresses, which both sides must share
 */
@SuppressWarnings("ArrayRecordComponent") // Addresses are never compared.
record OfiAddress(String dialect, long cookie, int messageBytes, byte[] name, byte[] lifeline) {
    static final int MIN_MESSAGE_BYTES = 1024 + MessageHeader.BYTES;

    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(dialect);
            out.writeLong(cookie);
            out.writeInt(messageBytes);
            out.writeShort(name.length);
            out.write(name);
            out.write(lifeline);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static OfiAddress decode(byte[] encoded) throws UnavailableException {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(encoded))) {
            String dialect = in.readUTF();
            long cookie = in.readLong();
            int messageBytes = in.readInt();
            byte[] name = new byte[in.readUnsignedShort()];
            in.readFully(name);
            if (messageBytes < MIN_MESSAGE_BYTES) throw new IOException("its messages hold no frame");
            return new OfiAddress(dialect, cookie, messageBytes, name, in.readAllBytes());
        } catch (IOException e) {
            throw new UnavailableException("the peer's address is damaged", e);
        }
    }
}
