package dev.floe.cli.inspect;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.process.LocalSource;
import dev.floe.probes.process.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Like {@link TargetOptions}, for a command that acts on processes and so needs them on this host. */
public final class LocalTargetOptions {
    /** The help text of a TARGET parameter. */
    public static final String HELP = "JOB, JOB:RANK or a pid. With one job it may be left out.";

    @Mixin
    FolderOption folder = new FolderOption();

    /** Known only to be refused: a shell that looks at other hosts must not act on a namesake here. */
    @Option(
            names = {"--hosts", "--hostfile"},
            hidden = true)
    List<String> hosts = new ArrayList<>();

    /** Finds the target, which the caller closes. */
    public Target open(@Nullable String given) {
        Target target = anywhere().open(given);
        if (target.isLocal()) return target;
        target.close();
        if (target.isLive()) throw new FloeException("this job runs on other hosts. Run this command there.");
        throw new FloeException("this needs live processes, not a snapshot. Run it where the job runs.");
    }

    /** Like {@link #open}, for a word that is known to name no snapshot. */
    public Target openByName(String name) {
        return Target.resolve(source(), name);
    }

    /** The same folder, for a search that may also end in a snapshot. */
    public TargetOptions anywhere() {
        requireThisHost();
        TargetOptions options = new TargetOptions();
        options.folder = folder;
        return options;
    }

    LocalSource source() {
        requireThisHost();
        return folder.source();
    }

    private void requireThisHost() {
        if (!hosts.isEmpty()) throw new FloeException("this acts only on this host. Run it where the job runs.");
    }
}
