package dev.floe.engine.transport.tcp;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.InetSockets;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.os.SpareDescriptor;
import dev.floe.engine.variable.Overrides;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * One question and one answer on a new connection, by which each side proves that it knows a secret. It blocks, and so
 * runs on a thread of its own.
 *
 * <pre>
 * listener   magic, nonce
 * caller     magic, nonce, sealed question
 * listener   sealed answer, or an empty one if the question did not open
 * </pre>
 *
 * <p>Both are sealed with AES-GCM under a key made from the secret and both nonces, so they can be neither read nor
 * replayed. The caller proves itself first: a stranger who connects learns nothing to guess the secret from.
 */
public final class Handshake {
    private static final byte[] MAGIC = "FLOETCP1".getBytes(StandardCharsets.US_ASCII);
    private static final int NONCE_BYTES = 16;
    private static final int MAX_SEALED_BYTES = 16 << 10;
    private static final int CANCEL_CHECK_MILLIS = 100;
    private static final Duration REACTION_TIME = Duration.ofMillis(500);
    private static final int SO_ERROR = 4;
    private static final byte QUESTION = 1;
    private static final byte ANSWER = 2;

    private static volatile boolean prepared;

    private final int socket;
    private final byte[] secret;
    private final BooleanSupplier cancelled;
    private byte[] key = {};
    private boolean heard;

    /** How a handshake failed. */
    public enum Problem {
        /** Nothing took the connection, or it ended before the greeting that a Floe always starts with. */
        UNREACHABLE,
        /** Something took the connection and then said nothing, or greeted and hung up, as after a pause of either side. */
        SILENT,
        /** The other side is no Floe, or has another secret. */
        STRANGER
    }

    /** A failed handshake. */
    public static final class Failure extends IOException {
        private final Problem problem;

        Failure(Problem problem, String message) {
            super(message);
            this.problem = problem;
        }

        public Problem problem() {
            return problem;
        }
    }

    /**
     * Call it before a handshake. The JDK reads files as it sets its ciphers up, and if it has no descriptor then, they
     * stay broken for the life of the process.
     */
    public static void prepare() throws OsException {
        if (prepared) return;
        try (SpareDescriptor folder = new SpareDescriptor();
                SpareDescriptor itsCopy = new SpareDescriptor();
                SpareDescriptor file = new SpareDescriptor()) {
            if (!folder.acquire() || !itsCopy.acquire() || !file.acquire())
                OsException.check(-Errno.EMFILE, "set up the ciphers");
        }
        try {
            Mac.getInstance("HmacSHA256");
            Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new FloeException("this JDK lacks HMAC-SHA256 or AES-GCM", e);
        }
        prepared = true;
    }

    /** Sets the socket's options. It stays the caller's to close. */
    public Handshake(int socket, byte[] secret, BooleanSupplier cancelled) {
        this.socket = socket;
        this.secret = secret.clone();
        this.cancelled = cancelled;
        // The other side may finish first, and from then on it relies on these keepalives, even if this one is paused.
        TcpOptions.apply(socket, Overrides.NONE);
    }

    /** Gives the socket the options of a worker that has values of its own. Call it before asking or answering. */
    public void applyOptions(Overrides variables) {
        TcpOptions.apply(socket, variables);
    }
    /**
     * Connects and asks.
     *
     * @param toGreet how long the connection and the listener's first words may take
     * @param toAnswer how long the answer may take
     */
    public byte[] ask(InetSocketAddress address, byte[] question, Deadline toGreet, Deadline toAnswer) throws Failure {
        connect(address, toGreet);
        byte[] theirs = readGreeting(toGreet);
        byte[] ours = writeGreeting(toAnswer);
        deriveKey(theirs, ours);
        writeSealed(QUESTION, question, toAnswer);
        return readSealed(ANSWER, toAnswer);
    }

    /**
     * After a call that met silence, throws if the other side is running and is no Floe. A server that waits for a
     * request reacts to the end of its input, and a paused process cannot.
     */
    void unmaskStranger() throws Failure {
        if (heard) return;
        TcpOptions.endOutput(socket);
        Deadline deadline = Deadline.after(REACTION_TIME);
        if (await(Sockets.READABLE, deadline)) readGreeting(deadline);
    }

    /** The listener's first half: gives the question of a caller who knows the secret. */
    public byte[] hear(Deadline deadline) throws Failure {
        byte[] ours = writeGreeting(deadline);
        deriveKey(ours, readGreeting(deadline));
        try {
            return readSealed(QUESTION, deadline);
        } catch (Failure e) {
            if (e.problem == Problem.STRANGER) write(new byte[Integer.BYTES], deadline);
            throw e;
        }
    }

    /** The listener's second half. */
    public void answer(byte[] answer, Deadline deadline) throws Failure {
        writeSealed(ANSWER, answer, deadline);
    }

    private void connect(InetSocketAddress address, Deadline deadline) throws Failure {
        try {
            int errno = -Sockets.connect(socket, InetSockets.encode(address));
            if (errno == Errno.EINPROGRESS || errno == Errno.EINTR) {
                errno = await(Sockets.WRITABLE, deadline)
                        ? Sockets.option(socket, Sockets.SOL_SOCKET, SO_ERROR, Integer.BYTES)
                                .getInt()
                        : Errno.ETIMEDOUT;
            }
            if (errno != 0) throw new Failure(Problem.UNREACHABLE, Errno.describe(errno));
        } catch (OsException e) {
            throw new Failure(Problem.UNREACHABLE, String.valueOf(e.getMessage()));
        }
    }

    private byte[] writeGreeting(Deadline deadline) throws Failure {
        byte[] nonce = Platform.randomBytes(NONCE_BYTES);
        write(
                ByteBuffer.allocate(MAGIC.length + NONCE_BYTES)
                        .put(MAGIC)
                        .put(nonce)
                        .array(),
                deadline);
        return nonce;
    }

    private byte[] readGreeting(Deadline deadline) throws Failure {
        if (!Arrays.equals(read(MAGIC.length, deadline), MAGIC)) {
            throw new Failure(Problem.STRANGER, "something other than Floe answered");
        }
        return read(NONCE_BYTES, deadline);
    }

    private void deriveKey(byte[] listenerNonce, byte[] callerNonce) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret, "HmacSHA256"));
            mac.update(listenerNonce);
            key = mac.doFinal(callerNonce);
        } catch (GeneralSecurityException e) {
            throw new FloeException("this JDK lacks HMAC-SHA256", e);
        }
    }

    private void writeSealed(byte direction, byte[] plain, Deadline deadline) throws Failure {
        byte[] sealed = crypt(Cipher.ENCRYPT_MODE, direction, plain);
        write(
                ByteBuffer.allocate(Integer.BYTES + sealed.length)
                        .putInt(sealed.length)
                        .put(sealed)
                        .array(),
                deadline);
    }

    private byte[] readSealed(byte direction, Deadline deadline) throws Failure {
        int length = ByteBuffer.wrap(read(Integer.BYTES, deadline)).getInt();
        if (length < NONCE_BYTES || length > MAX_SEALED_BYTES) throw wrongSecret();
        return crypt(Cipher.DECRYPT_MODE, direction, read(length, deadline));
    }

    // A key seals one message in each direction, so the direction is all that the initial vector must hold.
    private byte[] crypt(int mode, byte direction, byte[] input) throws Failure {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(
                    mode,
                    new SecretKeySpec(key, "AES"),
                    new GCMParameterSpec(128, Arrays.copyOf(new byte[] {direction}, 12)));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw wrongSecret();
        }
    }

    private static Failure wrongSecret() {
        return new Failure(Problem.STRANGER, "a Floe with another secret answered");
    }

    private void write(byte[] bytes, Deadline deadline) throws Failure {
        try (Arena arena = Arena.ofConfined()) {
            transfer(arena.allocateFrom(ValueLayout.JAVA_BYTE, bytes), Sockets.WRITABLE, deadline);
        }
    }

    private byte[] read(int length, Deadline deadline) throws Failure {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(length);
            transfer(bytes, Sockets.READABLE, deadline);
            return bytes.toArray(ValueLayout.JAVA_BYTE);
        }
    }

    private void transfer(MemorySegment bytes, int direction, Deadline deadline) throws Failure {
        for (int done = 0; done < bytes.byteSize(); ) {
            if (!await(direction, deadline)) throw new Failure(Problem.SILENT, "connected, but got no answer in time");
            int left = (int) bytes.byteSize() - done;
            int count = direction == Sockets.READABLE
                    ? Sockets.receive(socket, bytes, done, left)
                    : Sockets.send(socket, bytes, done, left);
            if (count > 0) {
                done += count;
                heard |= direction == Sockets.READABLE;
            } else if (!Errno.isRetry(count)) {
                throw new Failure(
                        heard ? Problem.SILENT : Problem.UNREACHABLE, "connected, but the other side hung up");
            }
        }
    }

    private boolean await(int events, Deadline deadline) {
        do {
            if (Sockets.await(socket, events, deadline.remainingMillis(CANCEL_CHECK_MILLIS))) return true;
        } while (!deadline.hasPassed() && !cancelled.getAsBoolean());
        return false;
    }
}
