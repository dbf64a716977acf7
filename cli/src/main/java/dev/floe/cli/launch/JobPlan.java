package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.event.EventVariables;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Quantities;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job that is yet to be started by {@link LocalJob#start}. */
public final class JobPlan {
    static final String DEFAULT_GRACE = "3s";
    private static final int MAX_RANKS = 4096;
    private static final int MAX_NAME_LENGTH = 60;

    final Program program;
    final int ranks;
    final Map<String, String> settings = new LinkedHashMap<>();
    final List<String> jvmOptions = new ArrayList<>();
    final List<String> freezeOn = new ArrayList<>();
    String name;

    /** How long the other ranks get to end by themselves after a failure or a signal. */
    Duration grace = Quantities.time(DEFAULT_GRACE).orElseThrow();

    @Nullable
    Duration hangTimeout;

    boolean bindsToCores;
    boolean keepsGoing;
    boolean labelsOutput;

    /** Whether rank 0 gets this process's standard input. */
    boolean readsInput;

    /** Whether a failed job ends with the diagnosis that {@code floe triage} would give. */
    boolean diagnosesFailure;

    public JobPlan(Program program, int ranks) {
        if (ranks < 1 || ranks > MAX_RANKS) {
            throw new FloeException("a job on one host has 1 to " + MAX_RANKS + " ranks, not " + ranks);
        }
        this.program = program;
        this.ranks = ranks;
        name = program.name();
    }

    /** Names the job. Other commands must be able to tell the name from a pid, a file and {@code JOB:RANK}. */
    public JobPlan name(String name) {
        boolean plain = name.equals(Text.printable(name)) && !name.contains(":") && !name.contains("/");
        if (!plain || name.isBlank() || name.matches("\\d+|-.*") || name.length() > MAX_NAME_LENGTH) {
            throw new FloeException(
                    "'" + Text.printable(name) + "' cannot name a job. A name has 1 to " + MAX_NAME_LENGTH
                            + " characters, holds no ':' or '/', does not begin with '-' and is not a number");
        }
        this.name = name;
        return this;
    }

    /** As {@code --mca NAME VALUE}. */
    public JobPlan set(String variable, String value) {
        settings.remove(variable);
        settings.put(variable, value);
        return this;
    }

    public JobPlan jvmOptions(List<String> options) {
        jvmOptions.addAll(options);
        return this;
    }

    /** As {@code --record DIR}. */
    public JobPlan record(Path folder) {
        if (Files.exists(folder) && !(Files.isDirectory(folder) && Files.isWritable(folder))) {
            throw new FloeException("cannot record into " + folder + ": it is not a folder that you may write to");
        }
        return set(EventVariables.DIRECTORY.name(), folder.toAbsolutePath().toString());
    }

    public JobPlan bindToCores(boolean wanted) {
        bindsToCores = wanted;
        return this;
    }
}
