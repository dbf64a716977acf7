package dev.floe.engine.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.ProcessStatus;
import dev.floe.engine.text.Text;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Sends requests to the control socket of one process. Safe on any thread. */
public final class ControlClient {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(20);

    /** The process got the request, or the connection, and said no. */
    public static final class RefusedException extends FloeException {
        RefusedException(String message) {
            super(message);
        }
    }

    private final Path socket;
    private final long pid;
    private final Duration timeout;

    /** Takes the pid to explain a silence with, and a timeout that covers the whole of each call. */
    public ControlClient(Path socket, long pid, Duration timeout) {
        this.socket = socket;
        this.pid = pid;
        this.timeout = timeout;
    }

    /**
     * Has the process carry out a verb, and gives the words of its reply.
     *
     * @throws FloeException when the process refuses, is stopped, is dead or does not answer in time
     */
    public List<String> call(String verb, String... arguments) {
        List<String> request = new ArrayList<>(List.of(verb));
        request.addAll(List.of(arguments));
        if (Connection.length(request) > Connection.MAX_REQUEST_LENGTH) {
            throw new RefusedException("The request is longer than " + Text.bytes(Connection.MAX_REQUEST_LENGTH) + ".");
        }
        Deadline deadline = Deadline.after(timeout);
        String outcome = " Nothing was changed.";
        try (SocketChannel channel = connect(deadline);
                Connection connection = new Connection(channel)) {
            unlessRefused(connection.receive(Connection.MAX_REPLY_LENGTH, deadline));
            outcome = " It had been sent the request, which may take effect.";
            connection.send(request, deadline);
            return unlessRefused(connection.receive(Connection.MAX_REPLY_LENGTH, deadline));
        } catch (IOException e) {
            throw new FloeException(explain(e) + outcome, e);
        }
    }

    private static List<String> unlessRefused(List<String> reply) {
        List<String> words = List.copyOf(reply.subList(1, reply.size()));
        if (reply.getFirst().equals(Connection.ERROR)) throw new RefusedException(String.join(" ", words));
        return words;
    }

    /** Keeps trying while the process runs, since one that has just started makes its socket a moment later. */
    private SocketChannel connect(Deadline deadline) throws IOException {
        if (isStopped()) throw new SocketException("stopped");
        try (SocketPath reachable = new SocketPath(socket)) {
            while (true) {
                SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
                try {
                    // A blocking connect would wait past the deadline when the backlog is full.
                    channel.configureBlocking(false);
                    if (channel.connect(reachable.address()) || channel.finishConnect()) return channel;
                    throw new SocketException("its queue of connections is full");
                } catch (IOException e) {
                    channel.close();
                    boolean denied = Files.exists(socket) && !Files.isWritable(socket);
                    boolean late =
                            deadline.hasPassed() || Thread.currentThread().isInterrupted();
                    if (denied || late || isDead() || isStopped()) throw e;
                    LockSupport.parkNanos(RETRY_PAUSE.toNanos());
                }
            }
        }
    }

    private String explain(IOException failure) {
        String process = "Process " + pid;
        if (isDead()) return process + " has ended.";
        if (state() == 't') return process + " is held by a debugger, so it cannot answer. Let it continue first.";
        if (isStopped())
            return process + " is stopped, so it cannot answer. Continue it with `kill -CONT " + pid + "`.";
        if (failure instanceof SocketTimeoutException) {
            return process + " did not answer within " + Text.duration(timeout.toNanos())
                    + "; it may be in a long garbage collection, or suspended by a Java debugger.";
        }
        return process + " cannot be reached through " + socket + ": " + failure.getMessage() + ".";
    }

    private boolean isStopped() {
        return Character.toUpperCase(state()) == 'T';
    }

    private boolean isDead() {
        char state = state();
        return state == 'X' || state == 'Z';
    }

    /** Gives the kernel's letter for the process, and X for one that is gone. */
    private char state() {
        return ProcessStatus.of(pid).map(ProcessStatus::state).orElse('X');
    }
}
