package dev.floe.cli.inspect;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.model.JobState;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import dev.floe.probes.process.SavedSource;
import dev.floe.probes.process.Slurm;
import dev.floe.probes.process.StateSource;
import dev.floe.probes.process.Target;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** The mixin with which a command turns its TARGET into a {@link Target}. The command declares the parameter. */
public final class TargetOptions {
    /** The help text of a TARGET parameter. */
    public static final String HELP =
            "JOB, JOB:RANK, the pid of a rank or a launcher, a Slurm job id or a snapshot file. With one job it may be left out.";

    /** The target that stands in for one that is left out, while the shell runs a command. */
    public static final ScopedValue<String> CURRENT = ScopedValue.newInstance();

    @Mixin
    FolderOption folder = new FolderOption();

    @Mixin
    HostOptions hosts = new HostOptions();

    /** Finds the target, which the caller closes. */
    public Target open(@Nullable String given) {
        return open(given, Detail.FULL);
    }

    /** Like {@link #open}, but quicker: see {@link Detail#ACTIVITY}. */
    public Target openActivity(@Nullable String given) {
        return open(given, Detail.ACTIVITY);
    }

    private Target open(@Nullable String given, Detail detail) {
        String name = given != null ? given : CURRENT.orElse("");
        if (isFile(name)) return saved(name, "");
        int colon = name.lastIndexOf(':');
        if (colon > 0 && isFile(name.substring(0, colon)))
            return saved(name.substring(0, colon), name.substring(colon));
        if (hosts.namesHosts()) return Target.resolve(source(), name, detail);
        Target here;
        try {
            here = Target.resolve(source(), name, detail);
        } catch (FloeException notHere) {
            return inSlurm(name, detail).orElseThrow(() -> notHere);
        }
        // Only some ranks of a Slurm job may be on this host.
        boolean isPart =
                here.isBatchJob(withoutRank(name)) && !here.job().missingRanks().isEmpty();
        return isPart ? inSlurm(name, detail).orElse(here) : here;
    }

    private Optional<Target> inSlurm(String name, Detail detail) {
        String id = withoutRank(name);
        return Slurm.find(id).map(job -> {
            StateSource source = job.isOnThisHostAlone() ? folder.source() : hosts.source(job.hosts(), folder.path);
            return Target.inBatchJob(source, job.id() + name.substring(id.length()), detail);
        });
    }

    private static String withoutRank(String name) {
        return name.replaceFirst(":.*", "");
    }

    /** Whether the user has named no target, neither here nor in the shell. */
    public static boolean isLeftOut(@Nullable String given) {
        return (given != null ? given : CURRENT.orElse("")).isBlank();
    }

    /** Finds the target among this host's processes that have UCX or MPI loaded, whatever their state folder. */
    public Target openNative(@Nullable String given) {
        if (namesHosts()) throw new FloeException("--native looks only at this host, and does not go with --hosts");
        return Target.resolve(new LocalSource(null), given == null ? "" : given);
    }

    /** Whether a target that is left out can only mean a UCX or MPI job that uses another state folder. */
    public boolean meansUnlistedJob(@Nullable String given) {
        if (!isLeftOut(given) || namesHosts()) return false;
        List<JobState> jobs = jobs();
        return !jobs.isEmpty() && jobs.stream().noneMatch(JobState::isListed);
    }

    public boolean namesHosts() {
        return hosts.namesHosts();
    }

    /** Every job that the options reach. The caller closes it. */
    public StateSource source() {
        return hosts.namesHosts() ? hosts.source(folder.path) : folder.source();
    }

    // A job is often named after a program in the current folder, so a bare word means the job if there is one.
    private boolean isFile(String name) {
        try {
            if (!Files.isRegularFile(Path.of(name))) return false;
        } catch (InvalidPathException _) {
            return false;
        }
        return name.contains("/")
                || name.contains(".")
                || jobs().stream().noneMatch(job -> job.name().equals(name));
    }

    List<JobState> jobs() {
        try (StateSource source = source()) {
            return source.read(Detail.ACTIVITY, "").jobs();
        }
    }

    private static Target saved(String file, String rank) {
        Path path = Path.of(file);
        return Target.resolve(new SavedSource(path, SavedFiles.read(path)), rank);
    }
}
