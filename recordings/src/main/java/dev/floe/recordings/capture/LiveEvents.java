package dev.floe.recordings.capture;

import dev.floe.engine.event.Profile;
import dev.floe.engine.os.Threads;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.ProcessState;
import dev.floe.recordings.event.Event;
import dev.floe.recordings.event.JfrEvent;
import dev.floe.recordings.event.Repository;
import dev.floe.recordings.event.SavedEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import jdk.jfr.consumer.EventStream;

/** The newest events of a job, for a view that is drawn again and again. They come about a second late. */
public final class LiveEvents implements AutoCloseable {
    private static final int MAX_KEPT = 2000;
    private static final Duration LOOK_BACK = Duration.ofMinutes(1);
    // So that a viewer that is killed leaves no recording running for good.
    private static final Duration LEASE = Duration.ofHours(1);
    private static final long MAX_BYTES = 16 << 20;

    /** One event. {@code at} is in epoch milliseconds, and {@code nanos} is 0 for an instant. Texts are printable. */
    public record Line(int rank, long at, long nanos, String name, String details) {
        static Line of(int rank, Event event) {
            StringJoiner details = new StringJoiner("  ");
            if (event.name().equals("Wait") || event.name().equals("Stall")) {
                details.add(event.text("operation")).add(event.site());
            } else {
                event.fields().forEach((field, value) -> {
                    if (!value.equals("") && !field.equals("connection")) details.add(field + "=" + value);
                });
            }
            return new Line(
                    rank,
                    event.start() / 1_000_000,
                    event.end() - event.start(),
                    Text.printable(event.name()),
                    Text.printable(details.toString()));
        }
    }

    private final Map<Path, EventStream> streams = new HashMap<>();
    private final Deque<Line> lines = new ArrayDeque<>();
    private final List<RemoteRecording> started = new ArrayList<>();
    private final List<Path> folders = new ArrayList<>();

    /** Whether a process of this host keeps events on disk, whoever started its recording. */
    public static boolean isRecording(ProcessState process) {
        return Repository.of(process)
                .filter(repository -> !repository.chunks().isEmpty())
                .isPresent();
    }

    /** The events that a snapshot holds, oldest first. */
    public static List<Line> saved(List<ProcessState> processes) {
        return processes.stream()
                .flatMap(process -> SavedEvent.allIn(process).stream()
                        .filter(event -> !event.isPeriodic())
                        .map(event -> Line.of(process.rank(), event)))
                .sorted(Comparator.comparingLong(Line::at))
                .toList();
    }

    /** Follows those processes of this host that record, and gives what has come so far, oldest first. It is quick. */
    public List<Line> poll(List<ProcessState> processes) {
        for (ProcessState process : processes) {
            if (!streams.containsKey(process.path()) && isRecording(process)) follow(process);
        }
        synchronized (lines) {
            return lines.stream().sorted(Comparator.comparingLong(Line::at)).toList();
        }
    }

    private void follow(ProcessState process) {
        int rank = process.rank();
        try {
            EventStream stream = EventStream.openRepository(
                    Repository.of(process).orElseThrow().folder());
            streams.put(process.path(), stream);
            stream.setStartTime(Instant.now().minus(LOOK_BACK));
            stream.onEvent(recorded -> add(rank, new JfrEvent(recorded)));
            // Its default prints a stack trace over the viewer's screen.
            stream.onError(_ -> {});
            Threads.startDaemon("floe-events-" + rank, stream::start);
        } catch (IOException _) {
            // The process has just ended, and taken its folder along.
        }
    }

    private void add(int rank, Event event) {
        if (!Event.isWanted(event.type()) || event.isPeriodic()) return;
        Line line = Line.of(rank, event);
        synchronized (lines) {
            if (lines.size() == MAX_KEPT) lines.removeFirst();
            lines.addLast(line);
        }
    }

    /** Has the processes that do not record do so until {@link #close}, and gives the problems. It may take seconds. */
    public List<String> record(List<ProcessState> processes) throws IOException {
        Path folder = Files.createTempDirectory("floe-events-");
        List<String> problems = Collections.synchronizedList(new ArrayList<>());
        List<ProcessState> silent =
                processes.stream().filter(process -> !isRecording(process)).toList();
        synchronized (started) {
            folders.add(folder);
            started.addAll(RemoteRecording.start(silent, folder, Profile.DEFAULT, MAX_BYTES, LEASE, problems::add));
        }
        return problems;
    }

    @Override
    public void close() {
        streams.values().forEach(EventStream::close);
        synchronized (started) {
            RemoteRecording.stop(started);
            // A process that did not answer will still write there.
            if (started.stream().anyMatch(RemoteRecording::isRunning)) return;
            for (Path folder : folders) {
                Recovery.recover(folder);
                for (Path file : new Repository(folder).chunks()) file.toFile().delete();
                folder.toFile().delete();
            }
        }
    }
}
