package dev.floe.engine.control;

import dev.floe.engine.os.Deadline;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Carries messages, each a list of words, with a deadline on every step.
 *
 * <p>A message is a magic number, its length, and for each word a length and UTF-8 bytes; numbers are big-endian ints.
 * The server speaks first, with {@link #READY} or {@link #ERROR}. So a client that gave up on a stopped process has left
 * no request behind, which the process would carry out when it continues. Then come one request (a verb and its
 * arguments) and one reply ({@link #OK} or {@link #ERROR}, and its words).
 */
final class Connection implements AutoCloseable {
    static final String READY = "ready";
    static final String OK = "ok";
    static final String ERROR = "error";
    static final int MAX_REQUEST_LENGTH = 64 << 10;
    static final int MAX_REPLY_LENGTH = 64 << 20;

    /** "FLC1", whose last byte is the protocol's version. */
    private static final int MAGIC = 0x464c4331;

    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    private final SocketChannel channel;
    private final Selector selector;
    private final SelectionKey key;

    /** Borrows a connected channel, which its owner closes. */
    Connection(SocketChannel channel) throws IOException {
        this.channel = channel;
        channel.configureBlocking(false);
        selector = Selector.open();
        key = channel.register(selector, 0);
    }

    static int length(List<String> words) {
        int length = 0;
        for (String word : words) length += Integer.BYTES + word.getBytes(StandardCharsets.UTF_8).length;
        return length;
    }

    void send(List<String> words, Deadline deadline) throws IOException {
        int length = length(words);
        ByteBuffer message =
                ByteBuffer.allocate(HEADER_BYTES + length).putInt(MAGIC).putInt(length);
        for (String word : words) {
            byte[] bytes = word.getBytes(StandardCharsets.UTF_8);
            message.putInt(bytes.length).put(bytes);
        }
        message.flip();
        while (message.hasRemaining()) {
            if (channel.write(message) == 0) await(SelectionKey.OP_WRITE, deadline);
        }
    }

    /** Gives a message of at least one word. */
    List<String> receive(int longest, Deadline deadline) throws IOException {
        ByteBuffer header = read(HEADER_BYTES, deadline);
        if (header.getInt() != MAGIC) throw new ProtocolException("this is not version 1 of Floe's control protocol");
        int length = header.getInt();
        if (length <= 0 || length > longest) {
            throw new ProtocolException("a message must have 1 to " + longest + " bytes, not " + length);
        }
        ByteBuffer body = read(length, deadline);
        List<String> words = new ArrayList<>();
        while (body.hasRemaining()) {
            int size = body.remaining() < Integer.BYTES ? -1 : body.getInt();
            if (size < 0 || size > body.remaining()) throw new ProtocolException("a word runs past its message");
            byte[] bytes = new byte[size];
            body.get(bytes);
            words.add(new String(bytes, StandardCharsets.UTF_8));
        }
        return words;
    }

    private ByteBuffer read(int length, Deadline deadline) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(length);
        while (buffer.hasRemaining()) {
            int count = channel.read(buffer);
            if (count < 0) throw new EOFException("the connection was closed");
            if (count == 0) await(SelectionKey.OP_READ, deadline);
        }
        return buffer.flip();
    }

    private void await(int operation, Deadline deadline) throws IOException {
        int millis = deadline.remainingMillis(Integer.MAX_VALUE);
        if (millis == 0) throw new SocketTimeoutException("timed out");
        if (Thread.currentThread().isInterrupted()) throw new InterruptedIOException("interrupted");
        key.interestOps(operation);
        selector.select(millis);
        selector.selectedKeys().clear();
    }

    @Override
    public void close() throws IOException {
        selector.close();
    }
}
