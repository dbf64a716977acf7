package dev.floe.engine.fault;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.ProcessRow;
import dev.floe.engine.text.Log;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Treats an uncaught exception as a fault, calls the handler that the user had set, and ends the rank. */
final class UncaughtHandler implements Thread.UncaughtExceptionHandler {
    private static final AtomicInteger FAILING_THREADS = new AtomicInteger();

    private final Thread.@Nullable UncaughtExceptionHandler users;

    private UncaughtHandler(Thread.@Nullable UncaughtExceptionHandler users) {
        this.users = users;
    }

    /** Goes in front of the default handler, unless it is there already. */
    static void install() {
        Thread.UncaughtExceptionHandler current = Thread.getDefaultUncaughtExceptionHandler();
        if (!(current instanceof UncaughtHandler)) {
            Thread.setDefaultUncaughtExceptionHandler(new UncaughtHandler(current));
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        if (failure instanceof ConfigurationException && endsProgram(thread)) {
            Log.warn(String.valueOf(failure.getMessage()));
            exit(2);
            return;
        }
        FaultHandler handler = Faults.installedHandler();
        FAILING_THREADS.incrementAndGet();
        try {
            if (handler != null && !handler.hasReported(failure)) {
                handler.handle(FaultSchema.Kind.UNCAUGHT, null, failure, followsFromPeer(failure));
            } else if (handler == null && users == null) {
                System.err.print("Exception in thread \"" + thread.getName() + "\" ");
                failure.printStackTrace();
            }
            if (users != null) users.uncaughtException(thread, failure);
        } finally {
            // The last one out ends the process, so that no report or freeze is cut short.
            if (FAILING_THREADS.decrementAndGet() == 0 && handler != null) endRank();
        }
    }

    /** A service that merely uses the engine must outlive a bad setting in one of its threads. */
    private static boolean endsProgram(Thread thread) {
        return thread.getName().equals("main") || ToolCommands.launcherNamedThem();
    }

    /** Looks at the causes too, since a stream or a future wraps its request's failure. */
    static boolean followsFromPeer(Throwable failure) {
        Throwable link = failure;
        for (int depth = 0; link != null && depth < FaultHandler.MAX_CAUSE_DEPTH; depth++, link = link.getCause()) {
            if (link instanceof RequestException request)
                return request.kind() == RequestException.Kind.PEER_FAILED
                        || request.kind() == RequestException.Kind.PEER_CLOSED;
        }
        return false;
    }

    private static void endRank() {
        if (!FaultVariables.EXIT.get()) return;
        try {
            Freeze.checkpoint();
            String stage = ProcessRow.read().text(ProcessSchema.STAGE);
            boolean inJob = !stage.equals("standalone") && !stage.equals("closed");
            if (inJob || ToolCommands.launcherNamedThem()) exit(1);
        } catch (OutOfMemoryError _) {
            Runtime.getRuntime().halt(1);
        }
    }

    private static void exit(int status) {
        try {
            // This throws during shutdown, when exit would wait for ever on the hook that is failing.
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
        } catch (IllegalStateException _) {
            return;
        }
        System.exit(status);
    }
}
