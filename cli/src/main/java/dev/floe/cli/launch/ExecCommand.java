package dev.floe.cli.launch;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Errno;
import dev.floe.engine.text.Shell;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code floe exec}. */
@Command(
        name = "exec",
        description = "Become one rank of a job that mpirun, mpiexec or srun starts.",
        customSynopsis = {
            "mpirun -n N floe exec [OPTION...] App.java [ARG...]",
            "       mpirun -n N floe exec [OPTION...] -jar FILE [ARG...]",
            "       mpirun -n N floe exec [OPTION...] -cp PATH CLASS [ARG...]"
        },
        preprocessor = RankOptions.LikeJava.class)
public final class ExecCommand extends FloeCommand {
    @Mixin
    RankOptions options;

    @Override
    public Integer call() throws IOException {
        JobPlan plan = options.plan(1);
        if (options.printFlags) {
            out().println(Shell.join(new RankCommand(plan).jvmOptions()));
            return FINE;
        }
        boolean ownsProcess = System.getProperty("sun.java.command", "").startsWith("dev.floe.cli.Main exec ");
        if (!ownsProcess) {
            throw new FloeException("this command takes the place of its process, so use 'run' in the shell");
        }
        // Warnings are left to rank 0, which prints them when it joins.
        List<String> words = new RankCommand(plan).words();
        int errno = NativeCommand.of(words).become();
        throw new FloeException("cannot start " + words.getFirst() + ": " + Errno.describe(errno));
    }
}
