package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.TextColumn;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the name of a target into a job and a rank, or says what could be named instead. */
final class TargetFinder {
    private static final int SHORTEST_ID = 4;
    private static final int MAX_LISTED = 12;

    private final StateSource source;
    private final List<JobState> jobs;
    private final List<Gap> gaps;

    TargetFinder(StateSource source, Capture capture) {
        this.source = source;

        jobs = capture.jobs();
        gaps = capture.gaps();
    }

    Target find(String name) {
        Optional<Target> byPid = byPid(name);
        if (byPid.isPresent()) return byPid.get();
        return find(name, job -> job.isEmpty() ? unnamed() : named(job));
    }

    Target findInBatchJob(String name) {
        return find(name, id -> {
            List<JobState> found = inBatchJob(id);
            if (!found.isEmpty() || id.contains(":")) return found;
            throw failure("Slurm job " + id + " has no process of yours with Floe, UCX or MPI " + source.place() + ".");
        });
    }

    private Target find(String name, Function<String, List<JobState>> search) {
        int colon = name.lastIndexOf(':');
        if (colon < 0 || !search.apply(name).isEmpty())
            return new Target(source, job(name, search.apply(name)), OptionalInt.empty());
        JobState job = job(name.substring(0, colon), search.apply(name.substring(0, colon)));
        return new Target(source, job, OptionalInt.of(rank(job, name.substring(colon + 1))));
    }

    private Optional<Target> byPid(String name) {
        List<Target> found = new ArrayList<>();
        for (JobState job : jobs) {
            for (ProcessState process : job.processes()) {
                if (Long.toString(process.pid()).equals(name)) {
                    found.add(new Target(source, job, OptionalInt.of(process.rank())));
                }
            }
        }
        if (found.stream()
                        .map(target -> target.processes().getFirst().host())
                        .distinct()
                        .count()
                > 1) {
            throw new FloeException("several hosts have a process " + name + ". Name it as JOB:RANK.");
        }
        // A pid comes back only after its earlier owner has died.
        return found.stream()
                .max(Comparator.comparingLong(
                        target -> target.processes().getFirst().startedAt()));
    }

    /** A job with state files comes before whatever else runs on the host. */
    private List<JobState> unnamed() {
        List<JobState> own = jobs.stream().filter(job -> !job.isUnwatched()).toList();
        return own.isEmpty() ? listed() : own;
    }

    // A snapshot holds one job, which was named when it was taken.
    private List<JobState> listed() {
        return jobs.stream().filter(job -> job.isListed() || !source.isLive()).toList();
    }

    private JobState job(String name, List<JobState> candidates) {
        if (candidates.isEmpty()) throw notFound(name);
        List<JobState> alive = candidates.stream().filter(JobState::isAlive).toList();
        if (alive.size() == 1) return alive.getFirst();
        if (alive.isEmpty()
                && candidates.stream().map(JobState::name).distinct().count() == 1) {
            return candidates.getLast();
        }
        List<JobState> choices = alive.isEmpty() ? candidates : alive;
        String problem = name.isEmpty() ? "there are several jobs" : "several jobs answer to '" + name + "'";
        throw new FloeException(problem + ". Name one by its name, its id or a pid: " + list(choices) + ".");
    }

    private List<JobState> named(String name) {
        List<JobState> exact = withoutStragglers(
                jobs.stream().filter(job -> job.name().equals(name) || job.id().equals(name)));
        // A watched job may have ranks that have yet to call MPI_Init, and bear its launcher's name.
        List<JobState> launched = withoutStragglers(jobs.stream().filter(job -> isLaunchedBy(job, name)));
        if (!launched.isEmpty() && exact.stream().allMatch(JobState::isUnwatched)) return launched;
        if (!exact.isEmpty()) return exact;
        // Digits alone are no beginning of an id.
        if (Slurm.isId(name)) return inBatchJob(name);
        return jobs.stream()
                .filter(job -> name.length() >= SHORTEST_ID && job.id().startsWith(name))
                .toList();
    }

    private List<JobState> inBatchJob(String id) {
        return withoutStragglers(jobs.stream().filter(job -> runsIn(job, id)));
    }

    /** Leaves out what only shares a launcher with the job: forked children, and ranks without a state file so far. */
    private static List<JobState> withoutStragglers(Stream<JobState> found) {
        List<JobState> all = found.toList();
        List<JobState> own =
                all.stream().filter(job -> !job.isUnwatched() && job.isAlive()).toList();
        if (!own.isEmpty() || all.isEmpty()) return own;
        List<JobState> listed = all.stream().filter(JobState::isListed).toList();
        return listed.isEmpty() ? all : listed;
    }

    /** Takes a launcher's pid, or its name and pid. */
    private static boolean isLaunchedBy(JobState job, String name) {
        return texts(job, ProcessSchema.LAUNCHERS)
                .flatMap(launchers -> Stream.of(launchers.split(" ")))
                .anyMatch(launcher -> launcher.equals(name) || launcher.endsWith("-" + name));
    }

    /** Takes the id of a Slurm job, or that and a step. */
    static boolean runsIn(JobState job, String id) {
        return !id.isEmpty() && (id.equals(job.batchJob()) || id.equals(batchStep(job)));
    }

    private static String batchStep(JobState job) {
        return texts(job, ProcessSchema.BATCH_STEP)
                .findFirst()
                .map(step -> job.batchJob() + "." + step)
                .orElse("");
    }

    private static Stream<String> texts(JobState job, TextColumn column) {
        return job.processes().stream()
                .map(process -> process.row().text(column))
                .filter(text -> !text.isEmpty());
    }

    private static int rank(JobState job, String text) {
        int rank = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (rank < 0 || rank >= job.size()) {
            String ranks = job.size() == 1 ? "Its only rank is 0" : "Its ranks are 0-" + (job.size() - 1);
            throw new FloeException("job " + job.name() + " has no rank '" + text + "'. " + ranks + ".");
        }
        if (job.rank(rank).isEmpty()) {
            String problem =
                    job.isUnwatched() ? " is not here: it has ended," : " has no state file here: it has ended well,";
            throw new FloeException("rank " + rank + " of " + job.name() + problem
                    + " has not started yet, or runs on another host (see --hosts).");
        }
        return rank;
    }

    private FloeException notFound(String name) {
        if (source instanceof LocalSource && name.matches("\\d{1,9}") && isLauncher(Long.parseLong(name))) {
            return failure(
                    "process " + name + " is a launcher, but none of its ranks was found " + source.place()
                            + ". They have not started yet, or run on other hosts: 'floe ps --hosts LIST' names the job there.");
        }
        String what = name.isEmpty()
                ? "Floe job"
                : name.matches("\\d+") ? "Floe process " + name : "job or file '" + name + "'";
        return failure("found no " + what + " " + source.place() + ". "
                + (listed().isEmpty()
                        ? "Start one with 'floe run' or 'floe watch', or set FLOE_DIR to the folder that the job uses."
                        : "The jobs are: " + list(listed()) + "."));
    }

    private static boolean isLauncher(long pid) {
        return LauncherProbe.isLauncher(pid) || LauncherProbe.isOwnLauncher(pid);
    }

    private FloeException failure(String problem) {
        StringBuilder message = new StringBuilder(problem);
        gaps.stream().limit(MAX_LISTED).forEach(gap -> message.append('\n').append(gap.describe()));
        return new FloeException(message.toString());
    }

    private static String list(List<JobState> jobs) {
        String listed = jobs.stream()
                .limit(MAX_LISTED)
                .map(job ->
                        job.name() + " (id " + job.id() + (batchStep(job).isEmpty() ? "" : ", step " + batchStep(job))
                                + (job.isAlive() ? ")" : ", dead)"))
                .collect(Collectors.joining(", "));
        return jobs.size() > MAX_LISTED ? listed + " and more (see 'floe ps')" : listed;
    }
}
