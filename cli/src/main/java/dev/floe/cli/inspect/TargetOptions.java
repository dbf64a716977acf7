package dev.floe.cli.inspect;

import dev.floe.probes.process.Detail;
import dev.floe.probes.process.SavedSource;
import dev.floe.probes.process.StateSource;
import dev.floe.probes.process.Target;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** The mixin with which a command turns its TARGET into a {@link Target}. The command declares the parameter. */
public final class TargetOptions {
    /** The help text of a TARGET parameter. */
    public static final String HELP = "JOB, JOB:RANK, a pid or a snapshot file. With one job it may be left out.";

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
        return Target.resolve(source(), name, detail);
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
