package dev.floe.engine.fault;

import static dev.floe.engine.schema.DebuggingSchema.ERROR_LOG;
import static dev.floe.engine.schema.DebuggingSchema.SOURCES;

import dev.floe.engine.fault.report.SourceFinder;
import dev.floe.engine.os.CrashSignals;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.os.Threads;
import dev.floe.engine.schema.DebuggingSchema;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.state.Table;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Shell;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Prepares for a crash in native code. The crashing thread can run no Java, but the JVM writes its error log and then
 * waits for the shell command of {@code -XX:OnError}. That command evaluates a script which this class keeps in the
 * environment, so one fixed flag follows {@code fault_action} however it is set.
 */
public final class NativeFaults {
    /** The flag that hands a native fault to the script. */
    public static final String JVM_FLAG = "-XX:OnError=eval \"$FLOE_ON_ERROR\"";

    private static final long POLL_MILLIS = 100;
    private static final Table TABLE = new Table(DebuggingSchema.TABLE, 1);

    private final FaultHandler handler;
    private final CrashSignals signals = new CrashSignals();
    private final String errorLog = errorLogPath();
    private final File errorLogCopy = companion(CompanionFiles.ERROR_LOG);
    private final File debugRequest = companion(CompanionFiles.DEBUG_REQUEST);

    /** The dormant JDWP agent opens its port when this is thrown. */
    public static final class DebugPortWanted extends Exception {}

    private NativeFaults(FaultHandler handler) {
        this.handler = handler;
    }

    static void install(FaultHandler handler) {
        NativeFaults faults = new NativeFaults(handler);
        long row = TABLE.begin();
        ERROR_LOG.set(row, faults.errorLog);
        SOURCES.set(row, String.join("\n", SourceFinder.ofThisProcess().places()));
        Table.publish(row);
        if (ToolCommands.launcherNamedThem()) faults.arm();
    }

    private void arm() {
        exportScript();
        Runnable export = this::exportScript;
        FaultVariables.ACTION.onChange(export);
        FaultVariables.FREEZE_TIMEOUT.onChange(export);
        Threads.startDaemon("floe-fault", this::watch);
    }

    // Under the lock, so that the last of two changes at once is the one that stays.
    private synchronized void exportScript() {
        Libc.setenv("FLOE_ON_ERROR", script(), true);
    }

    private String script() {
        long pid = ProcessIdentity.self().pid();
        List<Action> actions = FaultVariables.ACTION.get();

        String copy = Shell.quote(errorLogCopy.getPath());
        String busy = Shell.quote(companion(CompanionFiles.BUSY).getPath());
        List<String> lines = new ArrayList<>();
        // A child JVM inherits the variable.
        lines.add("[ $PPID = " + pid + " ] || exit");
        lines.add(": >" + busy);
        // The JVM writes its log to /tmp when the working directory is not writable.
        lines.add("{ cat " + Shell.quote(errorLog) + " || cat /tmp/hs_err_pid" + pid + ".log; } 2>/dev/null >" + copy
                + ".new");
        lines.add("mv " + copy + ".new " + copy);
        if (!actions.isEmpty()) lines.add(ToolCommands.announce());
        if (actions.contains(Action.SNAPSHOT)) lines.add(ToolCommands.snapshot());
        if (Faults.mayFreeze()) lines.addAll(freezeScript(pid, actions.contains(Action.DEBUG)));
        lines.add("rm -f " + busy);
        return String.join("\n", lines);
    }

    private static List<String> freezeScript(long pid, boolean debug) {
        String marker = Shell.quote(companion(CompanionFiles.FROZEN).getPath());
        return List.of(
                ": >" + marker,
                "printf '%s\\n' " + Shell.quote("floe: " + Freeze.notice()) + " >&2",
                debug ? ToolCommands.debug() + " &" : "",
                "polls=" + FaultVariables.FREEZE_TIMEOUT.get().toMillis() / 200,
                "while [ -e " + marker + " ] && [ $((polls -= 1)) -ge 0 ] && kill -0 " + pid + " 2>/dev/null",
                "do sleep 0.2; done",
                "rm -f " + marker);
    }

    private void watch() {
        boolean crashed = false;
        while (true) {
            Threads.rest(POLL_MILLIS);
            try {
                if (debugRequest.exists()) openDebugPort();
                if (!crashed && errorLogCopy.exists()) {
                    crashed = true;
                    signals.restore();
                    Freeze.holdWorkers();
                    handler.recordNative();
                }
            } catch (IOException e) {
                Log.warn("cannot save the threads' stacks: " + e.getMessage());
            } catch (OutOfMemoryError _) {
                // The thread that filled the heap reports that.
            }
        }
    }

    private void openDebugPort() {
        try {
            throw new DebugPortWanted();
        } catch (DebugPortWanted _) {
            debugRequest.delete();
        }
    }

    private static File companion(String suffix) {
        return FloeDirectory.companion(StateFile.current().path(), suffix).toFile();
    }

    // The management beans would know, but loading them costs tens of milliseconds.
    private static String errorLogPath() {
        String flag = "-XX:ErrorFile=";
        String pattern = "hs_err_pid%p.log";
        try (InputStream commandLine = new FileInputStream("/proc/self/cmdline")) {
            for (String word : new String(commandLine.readAllBytes(), StandardCharsets.UTF_8).split("\0", -1)) {
                if (word.startsWith(flag)) pattern = word.substring(flag.length());
            }
        } catch (IOException e) {
            Log.warn("cannot tell where the JVM would write its error log: " + e.getMessage());
        }
        return new File(pattern.replace(
                        "%p", Long.toString(ProcessIdentity.self().pid())))
                .getAbsolutePath();
    }
}
