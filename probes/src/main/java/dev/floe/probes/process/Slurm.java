package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Platform;
import dev.floe.probes.os.Proc;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks Slurm where a job runs. */
public final class Slurm {
    /** A job, an element of an array or a part of a heterogeneous job, and perhaps a step. */
    private static final Pattern ID = Pattern.compile("(\\d{1,10}(?:[_+]\\d{1,10})?)(\\.\\d{1,10})?");

    private static final Pattern JOB = Pattern.compile("(\\d+)\\|(\\S+)\\|(\\w+)\\|(\\S*)");
    private static final Pattern STEP = Pattern.compile("StepId=(\\S+) .* SrunHost:Pid=(\\S+):(\\d{1,9})\\b.*");

    /**
     * A job that has its nodes.
     *
     * @param id the {@code SLURM_JOB_ID} of its processes, with the step after a dot if one was asked for
     */
    public record Allocation(String id, List<String> hosts) {
        public boolean isOnThisHostAlone() {
            return hosts.stream().allMatch(Slurm::isThisHost);
        }
    }

    private Slurm() {}

    static boolean isId(String name) {
        return ID.matcher(name).matches();
    }

    /**
     * Takes a job's id, or the pid of an {@code srun} or of a {@code floe watch} above it. Empty without Slurm, or when
     * it knows no such job.
     */
    public static Optional<Allocation> find(String name) {
        if (!isId(name)) return Optional.empty();
        Set<Long> sruns = sruns(name);
        return (sruns.isEmpty() ? Optional.of(name) : stepOf(sruns)).flatMap(Slurm::allocation);
    }

    private static Set<Long> sruns(String name) {
        if (!name.matches("\\d+")) return Set.of();
        return ProcessHandle.of(Long.parseLong(name)).stream()
                .flatMap(process ->
                        LauncherProbe.isOwnLauncher(process.pid()) ? process.descendants() : Stream.of(process))
                .map(ProcessHandle::pid)
                .filter(pid -> Proc.name(pid).equals("srun"))
                .collect(Collectors.toSet());
    }

    // The ranks are children of Slurm's daemon and not of srun, so only Slurm knows whose they are.
    private static Optional<String> stepOf(Set<Long> sruns) {
        return ask("scontrol", STEP, "--oneliner", "show", "step")
                .filter(step -> isThisHost(step.group(2)) && sruns.contains(Long.valueOf(step.group(3))))
                .map(step -> step.group(1))
                .filter(Slurm::isId)
                .findFirst();
    }

    private static Optional<Allocation> allocation(String name) {
        Matcher id = ID.matcher(name);
        if (!id.matches()) return Optional.empty();
        String wanted = id.group(1);
        String step = id.group(2) == null ? "" : id.group(2);
        // The id of an array also lists its other elements.
        return ask("squeue", JOB, "--noheader", "--states=all", "--jobs=" + wanted, "--format=%A|%i|%T|%N")
                .filter(job -> job.group(1).equals(wanted) || job.group(2).equals(wanted))
                .findFirst()
                .map(job -> {
                    if (job.group(4).isEmpty())
                        throw new FloeException("Slurm job " + wanted + " is " + job.group(3) + ", and has no nodes.");
                    return new Allocation(job.group(1) + step, Hosts.parse(job.group(4)));
                });
    }

    private static Stream<Matcher> ask(String name, Pattern answer, String... arguments) {
        Optional<Program> program = Program.find(name);
        if (program.isEmpty()) return Stream.empty();
        try {
            List<String> lines = program.get().run(arguments);
            List<Matcher> answers = lines.stream()
                    .map(line -> answer.matcher(line.strip()))
                    .filter(Matcher::matches)
                    .toList();
            Optional<String> error = lines.stream()
                    .filter(line -> line.contains("error:") && !line.contains("Invalid job id"))
                    .findFirst();
            if (answers.isEmpty() && error.isPresent()) throw new IOException(error.get());
            return answers.stream();
        } catch (IOException e) {
            throw new FloeException("cannot ask Slurm: " + e.getMessage() + ". Name the job's hosts with --hosts.", e);
        }
    }

    private static boolean isThisHost(String host) {
        return shortName(host).equals(shortName(Platform.hostName()));
    }

    private static String shortName(String host) {
        return host.replaceFirst("\\..*", "");
    }
}
