package dev.floe.tui.job;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Deadline;
import dev.floe.probes.debug.RankStacks;
import dev.floe.probes.debug.Stacks;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Trend;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import dev.floe.probes.process.StateSource;
import dev.floe.recordings.capture.LiveEvents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** Reads a source again and again on a thread of its own, so that a slow host never holds up a key. */
public final class Poller implements AutoCloseable {
    /** Readings that are closer than this give meaningless rates. */
    private static final Duration SHORTEST_GAP = Duration.ofMillis(100);

    /** Listing its variables takes a watched rank's processor for a moment. */
    private static final Duration TIME_BETWEEN_ASKINGS = Duration.ofSeconds(15);

    /**
     * What one reading gave.
     *
     * @param problems what could not be read
     */
    public record Sample(long number, List<LatestJob> jobs, List<String> problems) {}

    private final StateSource source;
    private final Map<String, LiveEvents> eventsByJob = new ConcurrentHashMap<>();
    private final Semaphore wake = new Semaphore(0);
    private final AtomicBoolean wholeWanted = new AtomicBoolean(true);
    private final Thread thread =
            Thread.ofPlatform().daemon().name("floe-top-reader").unstarted(this::repeat);
    private volatile Sample latest = new Sample(0, List.of(), List.of());
    private volatile Map<String, ProcessState> whole = Map.of();
    private final AtomicBoolean variablesWanted = new AtomicBoolean();
    private volatile Map<String, ProcessState> asked = Map.of();
    private volatile Deadline nextAsking = Deadline.after(Duration.ZERO);
    private String askedJob = "";
    private volatile String focus;
    private volatile Duration interval;

    public Poller(StateSource source, Duration interval, String focus) {
        this.source = source;
        this.focus = focus;
        this.interval = interval;
        read();
    }

    public void start() {
        if (!source.isLive()) return;
        hurry();
        thread.start();
    }

    public StateSource source() {
        return source;
    }

    /** The job's JFR events so far, the oldest first. */
    public List<LiveEvents.Line> events(JobState job) {
        return source instanceof LocalSource
                ? liveEvents(job.id()).poll(job.processes())
                : LiveEvents.saved(job.processes());
    }

    LiveEvents liveEvents(String jobId) {
        return eventsByJob.computeIfAbsent(jobId, _ -> new LiveEvents());
    }

    public Sample latest() {
        return latest;
    }

    public Duration interval() {
        return interval;
    }

    public void interval(Duration next) {
        interval = next;
        hurry();
    }

    /** Names the job that is open, which is kept after it ends. */
    public void focus(String jobId) {
        focus = jobId;
    }

    public void hurry() {
        wake.release();
    }

    /**
     * The same process with its variables and components, which may be a moment older. They are most of a state file, so
     * they are read only while some view asks for them.
     */
    public ProcessState whole(ProcessState process) {
        wholeWanted.set(true);
        return whole.getOrDefault(key(process), process);
    }

    /** The same with the variables of a watched process, which is asked for them now and then. */
    public ProcessState withVariables(ProcessState process) {
        ProcessState known = whole(process);
        if (!process.isNative() || !source.isLive()) return known;
        ProcessState answered = asked.get(key(process));
        if (!variablesWanted.getAndSet(true) && asked.isEmpty()) wake.release();
        return answered != null ? answered : known;
    }

    /** Whether a view has asked for variables that have yet to be read. */
    public boolean owesVariables() {
        return variablesWanted.get();
    }

    /** Has the variables read again, since one has changed. */
    void renewVariables() {
        nextAsking = Deadline.after(Duration.ZERO);
    }

    private void askForVariables() {
        nextAsking = Deadline.after(TIME_BETWEEN_ASKINGS);
        askedJob = focus;
        asked = byKey(source.read(Detail.VARIABLES, focus).jobs());
    }

    private static Map<String, ProcessState> byKey(List<JobState> jobs) {
        return jobs.stream()
                .flatMap(job -> job.processes().stream())
                .collect(Collectors.toMap(Poller::key, process -> process, (_, later) -> later));
    }

    /** No reading is taken meanwhile, since it would find the ranks stopped by top's own debugger. */
    public synchronized List<RankStacks> stacks(String jobId, List<ProcessState> processes) {
        if (source instanceof LocalSource) return Stacks.collect(processes);
        Set<Integer> ranks = processes.stream().map(ProcessState::rank).collect(Collectors.toSet());
        return source.read(Detail.STACKS, jobId).jobs().stream()
                .filter(job -> job.id().equals(jobId))
                .flatMap(job -> job.processes().stream())
                .filter(process -> ranks.contains(process.rank()))
                .map(Stacks::stored)
                .toList();
    }

    private void repeat() {
        try {
            while (true) {
                Thread.sleep(SHORTEST_GAP);
                if (wake.tryAcquire(interval.minus(SHORTEST_GAP).toNanos(), TimeUnit.NANOSECONDS)) wake.drainPermits();
                read();
            }
        } catch (InterruptedException _) {
            // Closed.
        }
    }

    public synchronized void read() {
        try {
            boolean full = wholeWanted.getAndSet(false);
            Capture capture = source.read(full ? Detail.FULL : Detail.LOAD, focus);
            List<JobState> jobs = capture.jobs().stream()
                    .filter(job -> job.isListed() || job.id().equals(focus))
                    .toList();
            if (full) whole = byKey(jobs);
            if (variablesWanted.getAndSet(false) && (nextAsking.hasPassed() || !askedJob.equals(focus)))
                askForVariables();
            latest = new Sample(
                    latest.number + 1,
                    follow(jobs),
                    capture.gaps().stream().map(Gap::describe).toList());
        } catch (FloeException e) {
            latest = new Sample(latest.number + 1, latest.jobs, List.of(String.valueOf(e.getMessage())));
        }
    }

    private List<LatestJob> follow(List<JobState> jobs) {
        Map<String, LatestJob> known = new HashMap<>();
        latest.jobs.forEach(watched -> known.put(watched.job().id(), watched));
        List<LatestJob> followed = new ArrayList<>();
        for (JobState job : jobs) {
            LatestJob before = known.remove(job.id());
            if (before == null) wholeWanted.set(true);
            followed.add(
                    before == null
                            ? new LatestJob(Trend.of(job), Diagnosis.of(job), false)
                            : new LatestJob(before.trend().next(job), Diagnosis.of(before.job(), job), false));
        }
        LatestJob open = known.get(focus);
        if (open != null) followed.add(new LatestJob(open.trend(), open.diagnosis(), true));
        return followed;
    }

    /** Equal in all readings of one process. */
    public static String key(ProcessState process) {
        return process.host() + " " + process.pid() + " " + process.reading().path();
    }

    /** Also stops the recordings that top has started. */
    @Override
    public void close() {
        thread.interrupt();
        eventsByJob.values().forEach(LiveEvents::close);
    }
}
