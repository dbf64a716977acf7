package dev.floe.cli.launch;

import dev.floe.engine.bootstrap.JobFolder;
import dev.floe.probes.os.OwnFiles;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A shell that outlives the launcher just long enough to kill the job. It is a process of its own because neither a
 * killed launcher nor a stopped, frozen or still starting rank can act.
 */
final class Watchdog implements AutoCloseable {
    private static final Path SETSID = Path.of("/usr/bin/setsid");

    // Writing first and looking second means that the watchdog either sees the pid or is seen to have come.
    private static final String ENLIST = "echo $$ >\"$0\" && [ -e \"$0\" ] && exec \"$@\"";

    private final JobFolder folder;
    private final Process process;

    Watchdog(JobFolder folder) throws IOException {
        this.folder = folder;
        List<String> command = new ArrayList<>();
        // In a session of its own it also survives a kill of the whole process group.
        if (Files.isExecutable(SETSID)) command.add(SETSID.toString());
        command.addAll(List.of(
                "/bin/sh",
                "-c",
                OwnFiles.resource(Watchdog.class, "watchdog.sh"),
                "floe-watchdog",
                folder.path().toString()));
        process = new ProcessBuilder(command)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }

    /** Wraps a rank's command so that the rank is known to the watchdog before it runs. */
    List<String> watched(int rank, List<String> command) {
        List<String> wrapped = new ArrayList<>(
                List.of("/bin/sh", "-c", ENLIST, folder.pid(rank).toString()));
        wrapped.addAll(command);
        return wrapped;
    }

    /** Drops a rank that has ended, since its pid may be given to a stranger. */
    void forget(int rank) throws IOException {
        Files.deleteIfExists(folder.pid(rank));
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }
}
