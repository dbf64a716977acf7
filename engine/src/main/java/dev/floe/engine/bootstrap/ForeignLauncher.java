package dev.floe.engine.bootstrap;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.Fault;
import dev.floe.engine.fault.FaultVariables;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What mpirun, mpiexec and srun all need around their protocol: a time limit, and a true account of the end. */
final class ForeignLauncher implements Launcher {
    private static final Duration TIME_FOR_OTHER_HOOKS = Duration.ofSeconds(1);
    private static final Duration TIME_TO_TAKE_LEAVE = Duration.ofSeconds(30);

    private final ProcessManager manager;
    private volatile boolean joined;
    private volatile boolean broken;
    private volatile boolean crashed;

    private ForeignLauncher(ProcessManager manager) {
        this.manager = manager;
    }

    /** Connects to a launcher that the named environment variable has given away. */
    static Launcher connect(String evidence, Callable<ProcessManager> connector) {
        ForeignLauncher launcher;
        try {
            launcher = new ForeignLauncher(within(BootstrapVariables.TIMEOUT.get(), connector));
        } catch (IOException e) {
            throw new ConfigurationException(evidence + " says that a launcher started this process, but it cannot be"
                    + " reached: " + e.getMessage() + ". To run without it, set FLOE_MCA_bootstrap=single");
        }
        Faults.addListener(launcher::note);
        Runtime.getRuntime().addShutdownHook(new Thread(launcher::takeLeave, "floe-bootstrap-exit"));
        if (launcher.placement().rank() == 0) warnOfOneCpu();
        return launcher;
    }

    private static void warnOfOneCpu() {
        if (Runtime.getRuntime().availableProcessors() > 1 || hostHasOneCpu()) return;
        Log.warn("the launcher's binding leaves this JVM one CPU, which its compiler and collector must share with the"
                + " program. Use mpirun --bind-to none (or --map-by slot:PE=2), or srun --cpus-per-task=2");
    }

    private static boolean hostHasOneCpu() {
        try {
            return Files.readString(Path.of("/sys/devices/system/cpu/online"))
                    .strip()
                    .matches("\\d+");
        } catch (IOException unknown) {
            return false;
        }
    }

    @Override
    public Placement placement() {
        return manager.placement();
    }

    @Override
    public byte[][] exchange(int round, byte[] mine) {
        if (broken) throw new FloeException("cannot join the job: an earlier attempt failed halfway");
        try {
            return within(BootstrapVariables.TIMEOUT.get(), () -> manager.allgather(round, mine));
        } catch (IOException e) {
            broken = true;
            throw new FloeException(
                    "cannot join the job: " + e.getMessage() + ". Every rank must call Floe.join(); see whether one"
                            + " has ended",
                    e);
        }
    }

    @Override
    public void setJoined(boolean joined) {
        this.joined = joined;
    }

    @Override
    public void abort(int status, String reason) {
        crashed = true;
        try {
            within(TIME_TO_TAKE_LEAVE, () -> {
                manager.abort(status, reason);
                return true;
            });
        } catch (IOException e) {
            Log.warn("could not ask the launcher to end the job: " + e.getMessage());
        }
    }

    private void note(Fault fault) {
        boolean fatal = fault.kind() == FaultSchema.Kind.UNCAUGHT || fault.kind() == FaultSchema.Kind.VIOLATION;
        if (fatal && FaultVariables.EXIT.get()) crashed = true;
    }

    /** Left to themselves, mpiexec and srun call a job a success when a rank walks out of it with status 0. */
    private void takeLeave() {
        // mpiexec ends the other ranks only when the one that failed has not taken its leave.
        if (crashed || endsBySignal()) return;
        try {
            within(TIME_TO_TAKE_LEAVE, () -> {
                if (joined) Thread.sleep(TIME_FOR_OTHER_HOOKS);
                if (joined) Log.warn("exited without closing its job, so the job fails");
                if (joined || broken) manager.abort(1, "a rank left the job");
                else manager.finish();
                return true;
            });
        } catch (IOException e) {
            Log.warn("could not tell the launcher that this rank ends: " + e.getMessage());
        }
    }

    /** The status then tells the launcher enough, and most often the launcher sent the signal. */
    private static boolean endsBySignal() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("SIG[A-Z]+ handler"));
    }

    /** A call that is blocked in native code cannot be interrupted, so it gets a thread that can be abandoned. */
    private static <T> T within(Duration limit, Callable<T> call) throws IOException {
        FutureTask<T> task = new FutureTask<>(call);
        Thread.ofPlatform().daemon().name("floe-bootstrap").start(task);
        try {
            return task.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new IOException("no answer within " + Text.duration(limit.toNanos()) + " (bootstrap_timeout)", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            throw new IOException(cause == null ? e.toString() : cause.getMessage(), cause);
        }
    }
}
