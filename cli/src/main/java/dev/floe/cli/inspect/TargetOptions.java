package dev.floe.cli.inspect;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import dev.floe.probes.process.SavedSource;
import dev.floe.probes.process.StateSource;
import dev.floe.probes.process.Target;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin with which a command turns its TARGET into a {@link Target}. The command declares the parameter. */
public final class TargetOptions {
    /** The help text of a TARGET parameter. */
    public static final String HELP = "JOB, JOB:RANK, a pid or a snapshot file. With one job it may be left out.";

    /** The target that stands in for one that is left out, while the shell runs a command. */
    public static final ScopedValue<String> CURRENT = ScopedValue.newInstance();

    @Option(names = "--state-dir", paramLabel = "DIR", description = "The folder of state files, instead of FLOE_DIR.")
    @Nullable
    Path folder;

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
        return Target.resolve(source(), name, detail);
    }

    /** Like {@link #open}, for a command that acts on processes and so needs them on this host. */
    public Target openLocal(@Nullable String given) {
        Target target = open(given);
        if (target.isLocal()) return target;
        target.close();
        throw new FloeException(
                "this needs processes of this host, not a snapshot or --hosts. Run it where the job runs.");
    }

    /** Every job that the options reach. The caller closes it. */
    public StateSource source() {
        if (hosts.namesHosts()) return hosts.source(folder);
        return folder == null ? LocalSource.standard() : new LocalSource(folder.toAbsolutePath());
    }

    // A job is often named after a program in the current folder, so a bare word means the job if there is one.
    private boolean isFile(String name) {
        try {
            if (!Files.isRegularFile(Path.of(name))) return false;
        } catch (InvalidPathException _) {
            return false;
        }
        if (name.contains("/") || name.contains(".")) return true;
        try (StateSource source = source()) {
            return source.read(Detail.ACTIVITY, "").jobs().stream()
                    .noneMatch(job -> job.name().equals(name));
        }
    }

    private static Target saved(String file, String rank) {
        Path path = Path.of(file);
        return Target.resolve(new SavedSource(path, SavedFiles.read(path)), rank);
    }
}
