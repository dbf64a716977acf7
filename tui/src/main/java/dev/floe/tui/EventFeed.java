package dev.floe.tui;

import dev.floe.probes.model.JobState;
import dev.floe.probes.process.LocalSource;
import dev.floe.probes.process.StateSource;
import dev.floe.recordings.capture.LiveEvents;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The JFR events of the job that is open. Closing it stops the recordings that it started. */
final class EventFeed implements AutoCloseable {
    private final Map<String, LiveEvents> byJob = new HashMap<>();
    private final StateSource source;

    EventFeed(StateSource source) {
        this.source = source;
    }

    /** The events so far, the oldest first. */
    List<LiveEvents.Line> of(JobState job) {
        return source instanceof LocalSource ? live(job.id()).poll(job.processes()) : LiveEvents.saved(job.processes());
    }

    synchronized LiveEvents live(String jobId) {
        return byJob.computeIfAbsent(jobId, _ -> new LiveEvents());
    }

    @Override
    public synchronized void close() {
        byJob.values().forEach(LiveEvents::close);
    }
}
