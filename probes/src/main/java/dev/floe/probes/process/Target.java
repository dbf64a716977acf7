package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;

/** A job, or one rank of it, that can be read again and again. One thread uses it at a time. */
public final class Target implements AutoCloseable {
    private final StateSource source;
    private final OptionalInt rank;
    private JobState job;

    Target(StateSource source, JobState job, OptionalInt rank) {
        this.source = source;
        this.job = job;
        this.rank = rank;
    }

    /**
     * Finds what a user named. The target owns the source from now on, also when this fails.
     *
     * @param name {@code JOB}, {@code JOB:RANK}, {@code :RANK}, the pid of a rank or a launcher, the id of a Slurm
     *     job, or empty for the only job
     */
    public static Target resolve(StateSource source, String name) {
        return resolve(source, name, Detail.FULL);
    }

    /** Like {@link #resolve(StateSource, String)}, with a choice of how much the first reading holds. */
    public static Target resolve(StateSource source, String name, Detail detail) {
        return find(source, detail, finder -> finder.find(name.strip()));
    }

    /** Finds the job that runs in a Slurm job or step, whatever pid has the same number. Takes {@code ID:RANK} too. */
    public static Target inBatchJob(StateSource source, String name, Detail detail) {
        return find(source, detail, finder -> finder.findInBatchJob(name));
    }

    private static Target find(StateSource source, Detail detail, Function<TargetFinder, Target> search) {
        try {
            return search.apply(new TargetFinder(source, source.read(detail, "")));
        } catch (FloeException e) {
            source.close();
            throw e;
        }
    }

    /** The whole job as it was last read, even if one rank was named. */
    public JobState job() {
        return job;
    }

    /** Reads the job again. Once it has ended well it has no processes. */
    public JobState read() {
        return read(Detail.FULL);
    }

    /** Like {@link #read}, but quicker: see {@link Detail#ACTIVITY}. */
    public JobState readActivity() {
        return read(Detail.ACTIVITY);
    }

    /** Asks the ranks of a watched job for all their variables. Any other job's reading has them already. */
    public void addVariables() {
        if (!isLive() || !job.isNative() || job.isUnwatched()) return;
        JobState before = job;
        if (read(Detail.VARIABLES).processes().isEmpty()) job = before;
    }

    /** Like {@link #read}, with the stacks in the readings: see {@link Detail#STACKS}. */
    public JobState readWithStacks() {
        return read(Detail.STACKS);
    }

    private JobState read(Detail detail) {
        Capture capture = source.read(detail, job.id());
        List<JobState> jobs = capture.jobs();
        job = jobs.stream()
                .filter(candidate -> candidate.id().equals(job.id()))
                .findFirst()
                .or(() -> jobs.stream().filter(this::continuesJob).findFirst())
                .orElse(new JobState(job.name(), job.id(), job.size(), List.of(), capture.gaps()));
        return job;
    }

    // A process's job id changes when it joins.
    private boolean continuesJob(JobState candidate) {
        if (job.processes().isEmpty()) return false;
        ProcessIdentity known = job.processes().getFirst().identity();
        return candidate.processes().stream()
                .anyMatch(process -> process.identity().equals(known));
    }

    /** The rank that was named, by its number or its pid. */
    public OptionalInt rank() {
        return rank;
    }

    /** The processes that were named, as they were last read. */
    public List<ProcessState> processes() {
        return rank.isEmpty()
                ? job.processes()
                : job.rank(rank.getAsInt()).stream().toList();
    }

    /** Whether it was named by a Slurm job's id, which may have more ranks on other hosts. */
    public boolean isBatchJob(String name) {
        return TargetFinder.runsIn(job, name);
    }

    /** False for a snapshot. */
    public boolean isLive() {
        return source.isLive();
    }

    /** Whether its pids, files and sockets are this host's. */
    public boolean isLocal() {
        return source instanceof LocalSource;
    }

    /** Where it was found, with all the other jobs there. */
    public StateSource source() {
        return source;
    }

    /** Gives {@code JOB} or {@code JOB:RANK}. */
    public String name() {
        return rank.isEmpty() ? job.name() : job.name() + ":" + rank.getAsInt();
    }

    @Override
    public void close() {
        source.close();
    }
}
