package dev.floe.engine.transport;

import dev.floe.engine.api.FloeException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a peer needs in order to reach a worker. It holds the transports' secrets.
 *
 * @param unexpectedBudget the bytes of unexpected messages that the worker takes from each peer
 * @param networkAtomics the setting by which the worker leaves its atomics to a network; null if its CPU makes them
 */
public record WorkerAddress(
        String host,
        long pid,
        long unexpectedBudget,
        @Nullable String networkAtomics,
        Map<String, byte[]> transports) {
    private static final int FORMAT = 2;
    private static final int MAX_BYTES_PER_TRANSPORT = 1024;

    public byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(FORMAT);
            out.writeUTF(host);
            out.writeLong(pid);
            out.writeLong(unexpectedBudget);
            out.writeBoolean(networkAtomics != null);
            if (networkAtomics != null) out.writeUTF(networkAtomics);
            out.writeByte(transports.size());
            for (Map.Entry<String, byte[]> transport : transports.entrySet()) {
                if (transport.getValue().length > MAX_BYTES_PER_TRANSPORT) {
                    throw new FloeException("the address of transport " + transport.getKey() + " is longer than "
                            + MAX_BYTES_PER_TRANSPORT + " bytes");
                }
                out.writeUTF(transport.getKey());
                out.writeShort(transport.getValue().length);
                out.write(transport.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static WorkerAddress decode(byte[] encoded) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(encoded))) {
            int format = in.readUnsignedByte();
            if (format != FORMAT) {
                throw new FloeException("a peer speaks wire format " + format + " and this Floe speaks " + FORMAT
                        + ". Run the same release on both sides.");
            }
            String host = in.readUTF();
            long pid = in.readLong();
            long budget = Math.max(0, in.readLong());
            String networkAtomics = in.readBoolean() ? in.readUTF() : null;
            Map<String, byte[]> transports = new LinkedHashMap<>();
            for (int left = in.readUnsignedByte(); left > 0; left--) {
                String name = in.readUTF();
                byte[] address = new byte[in.readUnsignedShort()];
                in.readFully(address);
                transports.put(name, address);
            }
            return new WorkerAddress(host, pid, budget, networkAtomics, transports);
        } catch (IOException e) {
            throw new FloeException("a peer's address is damaged or cut short", e);
        }
    }

    @Override
    public String toString() {
        return "pid " + pid + " on " + host;
    }
}
