package dev.floe.cli.demo;

import dev.floe.cli.kit.CommandSet;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Style;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.model.JobState;
import dev.floe.probes.os.OwnFiles;
import dev.floe.probes.os.Program;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Builds a C program with the machine's MPI, runs it under {@code floe watch}, and asks why it hangs. */
record MpiHang(CommandSet commands, Demo demo, PrintWriter out, PrintWriter err) {
    private static final String SOURCE = "halo.c";
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration TIME_TO_END = Duration.ofSeconds(3);

    /** Open MPI otherwise refuses root, and more ranks than cores. */
    private static final Map<String, String> PERMISSIONS = Map.of(
            "OMPI_ALLOW_RUN_AS_ROOT", "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
            "OMPI_MCA_rmaps_base_oversubscribe", "1",
            "PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");

    int run() throws IOException, InterruptedException {
        Path compiler = Program.find("mpicc")
                .orElseThrow(
                        () -> new FloeException(
                                "this demo needs an MPI, and there is no mpicc on the PATH. Install libopenmpi-dev or libmpich-dev, or load an MPI's module."))
                .path();
        out.println(Style.BOLD.of(demo.mistake));
        Path folder = Files.createTempDirectory("floe-demo-");
        try {
            compile(compiler, folder);
            return watch(compiler.resolveSibling("mpiexec"), folder);
        } finally {
            FloeDirectory.removeTree(folder);
        }
    }

    private void compile(Path compiler, Path folder) throws IOException, InterruptedException {
        Files.writeString(folder.resolve(SOURCE), OwnFiles.resource(MpiHang.class, SOURCE));
        out.println("\n" + Style.ACCENT.of("$ mpicc -g " + SOURCE + " -o halo"));
        out.flush();
        ProcessBuilder builder = new ProcessBuilder(
                compiler.toString(), "-g", SOURCE, "-o", "halo", "-Wl,-rpath," + compiler.resolveSibling("../lib"));
        // The compiler that an MPI was built with may not be installed.
        Program.find("gcc")
                .ifPresent(gcc -> List.of("OMPI_CC", "MPICH_CC")
                        .forEach(name -> builder.environment()
                                .putIfAbsent(name, gcc.path().toString())));
        if (builder.directory(folder.toFile()).inheritIO().start().waitFor() != 0)
            throw new FloeException(compiler + " cannot build the demo. Check that it builds other programs.");
    }

    private int watch(Path launcher, Path folder) throws IOException, InterruptedException {
        Stage.announce(out, new String[] {"watch", "mpiexec", "-n", Integer.toString(demo.ranks), "./halo"});
        ProcessBuilder builder = Program.builder(List.of(
                OwnFiles.JAVA,
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.floe.cli.Main",
                "watch",
                launcher.toString(),
                "-n",
                Integer.toString(demo.ranks),
                folder.resolve("halo").toString()));
        builder.environment().putAll(PERMISSIONS);
        // Launchers have much to say when they are ended.
        Path log = folder.resolve("log");
        Process job =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            Optional<JobState> hung = awaitDeadlock(job, log);
            if (hung.isEmpty())
                throw new FloeException("the job could not be watched to its hang:\n"
                        + Files.readString(log, StandardCharsets.ISO_8859_1).strip());
            Stage.announce(out, new String[] {"why"});
            commands.execute(out, err, "why", hung.get().id());
            return FloeCommand.PROBLEM_FOUND;
        } finally {
            List<ProcessHandle> ranks = job.descendants().toList();
            job.destroy();
            if (!job.waitFor(TIME_TO_END)) job.destroyForcibly();
            ranks.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static Optional<JobState> awaitDeadlock(Process job, Path log) throws IOException, InterruptedException {
        LocalSource source = LocalSource.standard();
        while (!job.waitFor(POLL)
                && !Files.readString(log, StandardCharsets.ISO_8859_1).contains("runs unwatched")) {
            Set<Long> pids = job.descendants().map(ProcessHandle::pid).collect(Collectors.toSet());
            for (JobState state : source.read(Detail.ACTIVITY, "").jobs()) {
                if (!pids.contains(state.processes().getFirst().pid())) continue;
                Diagnosis diagnosis = Diagnosis.of(state);
                if (diagnosis.hasDeadlock() && diagnosis.stalls().size() == state.size()) return Optional.of(state);
            }
        }
        return Optional.empty();
    }
}
