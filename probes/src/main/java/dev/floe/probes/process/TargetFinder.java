package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Turns the name of a target into a job and a rank, or says what could be named instead. */
final class TargetFinder {
    private static final int SHORTEST_ID = 4;
    private static final int MOST_LISTED = 12;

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
        int colon = name.lastIndexOf(':');
        if (colon < 0 || !named(name).isEmpty()) return new Target(source, job(name), OptionalInt.empty());
        JobState job = job(name.substring(0, colon));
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

    private JobState job(String name) {
        List<JobState> candidates = name.isEmpty() ? jobs : named(name);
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
        List<JobState> named =
                jobs.stream().filter(job -> job.name().equals(name)).toList();
        if (!named.isEmpty() || name.length() < SHORTEST_ID) return named;
        // Digits alone are a pid, unless they are a whole id.
        boolean digits = name.chars().allMatch(Character::isDigit);
        return jobs.stream()
                .filter(job -> digits ? job.id().equals(name) : job.id().startsWith(name))
                .toList();
    }

    private static int rank(JobState job, String text) {
        int rank = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (rank < 0 || rank >= job.size()) {
            String ranks = job.size() == 1 ? "Its only rank is 0" : "Its ranks are 0-" + (job.size() - 1);
            throw new FloeException("job " + job.name() + " has no rank '" + text + "'. " + ranks + ".");
        }
        if (job.rank(rank).isEmpty()) {
            throw new FloeException("rank " + rank + " of " + job.name() + " has no state file here: it has ended well,"
                    + " has not started yet, or runs on another host (see --hosts).");
        }
        return rank;
    }

    private FloeException notFound(String name) {
        String what = name.isEmpty()
                ? "Floe job"
                : name.matches("\\d+") ? "Floe process " + name : "job or file '" + name + "'";
        StringBuilder message = new StringBuilder("found no " + what + " " + source.place() + ". ");
        message.append(
                jobs.isEmpty()
                        ? "Start one with 'floe run', or set FLOE_DIR to the folder that the job uses."
                        : "The jobs are: " + list(jobs) + ".");
        gaps.stream().limit(MOST_LISTED).forEach(gap -> message.append('\n').append(gap.describe()));
        return new FloeException(message.toString());
    }

    private static String list(List<JobState> jobs) {
        String listed = jobs.stream()
                .limit(MOST_LISTED)
                .map(job -> job.name() + " (id " + job.id() + (job.isAlive() ? ")" : ", dead)"))
                .collect(Collectors.joining(", "));
        return jobs.size() > MOST_LISTED ? listed + " and more (see 'floe ps')" : listed;
    }
}
