package dev.floe.recordings.trace;

import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallLog;
import dev.floe.probes.calls.CallLogFormat;
import dev.floe.probes.calls.Operation;
import dev.floe.recordings.profile.CallRecording;
import dev.floe.recordings.profile.Profiler;
import dev.floe.recordings.profile.WaitFinder;
import dev.floe.recordings.profile.WaitTotals;
import dev.floe.recordings.report.Report;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleConsumer;

/** Writes the calls of an MPI job as a trace, as they are replayed. */
public final class CallTrace {
    private final CallRecording recording;
    private final TraceWriter writer;
    private final long from;
    private final long to;
    private final WaitTotals waits = new WaitTotals(1);
    private long arrows;

    private CallTrace(CallRecording recording, TraceWriter writer, long from, long to) {
        this.recording = recording;
        this.writer = writer;
        this.from = from;
        this.to = to;
    }

    /** Writes the calls that touch the time from {@code from} to {@code to}, and gives their longest wait. */
    public static Optional<Report.SlowOperation> write(
            CallRecording recording, long from, long to, OutputStream out, DoubleConsumer progress) throws IOException {
        try (TraceWriter writer =
                new TraceWriter(out, recording.logs().getLast().rank())) {
            for (CallLog log : recording.logs())
                writer.process(log.rank(), "rank " + log.rank() + " (on " + log.host() + ")");
            CallTrace trace = new CallTrace(recording, writer, from, to);
            WaitFinder finder = new WaitFinder(recording, trace::write);
            recording.replay(finder, progress).forEach(trace::unfinished);
            finder.finish();
            return trace.waits.longest().stream().findFirst();
        }
    }

    // Its end is not known, so it is drawn to the end of the last log.
    private void unfinished(Call call) {
        long start = recording.start(call);
        if (start > to || from > recording.nanos()) return;
        writer.slice(
                call.site().name() + " (unfinished)",
                call.rank(),
                track(call),
                start,
                Math.max(1, recording.nanos() - start),
                arguments(call));
    }

    private int track(Call call) {
        String name = "thread " + call.thread();
        return writer.track(call.rank(), name, name);
    }

    private void write(WaitFinder.Judged judged) {
        if (judged.to() < from || judged.from() > to) return;
        Call call = judged.call();
        judged.waits().forEach(wait -> waits.add(call, wait));
        int track = track(call);
        Map<String, Object> arguments = arguments(call);
        if (call.failedPolls() > 0) {
            arguments.put("polls", call.failedPolls());
            arguments.put("nanosInMpi", judged.nanos());
            if (!judged.waits().isEmpty())
                arguments.putAll(arguments(judged.waits().getFirst()));
            // The runs of a loop with several polls overlap.
            writer.overlapping(
                    call.site().name() + " polls", call.rank(), track, judged.from(), judged.to(), arguments);
            return;
        }
        // An arrow needs a slice at each end, and a slice needs a length.
        long nanos = Math.max(1, judged.nanos());
        writer.slice(call.site().name(), call.rank(), track, judged.from(), nanos, arguments);
        for (WaitFinder.Wait wait : judged.waits()) {
            String name = (wait.isLikely() ? "probably " : "") + "waiting for rank " + wait.lateRank();
            writer.slice(name, call.rank(), track, wait.from(), wait.to() - wait.from(), arguments(wait));
        }
        long arrived = judged.from() + nanos - 1;
        for (Operation receive : call.completed()) {
            Operation send = receive.partner();
            if (receive.kind() != Operation.Kind.RECEIVE || send == null || !receive.isCertain()) continue;
            long sent = recording.start(send.call());
            // Viewers drop an arrow that points back in time.
            if (recording.end(send.call()) < from || sent > arrived || sent > to) continue;
            writer.arrowEnd(true, ++arrows, send.rank(), track(send.call()), sent);
            writer.arrowEnd(false, arrows, call.rank(), track, arrived);
        }
    }

    private static Map<String, Object> arguments(WaitFinder.Wait wait) {
        Map<String, Object> arguments = new LinkedHashMap<>();
        arguments.put("cause", wait.cause().label());
        arguments.put("lateRank", wait.lateRank());
        arguments.put("lateCall", wait.lateSite().toString());
        return arguments;
    }

    private static Map<String, Object> arguments(Call call) {
        Map<String, Object> arguments = new LinkedHashMap<>();
        arguments.put("site", call.site().location());
        if (call.hasEnded() && call.outcome() != CallLogFormat.Outcome.SUCCESS) arguments.put("failed", true);
        List<Operation> operations = call.started().isEmpty() ? call.completed() : call.started();
        if (operations.size() > 2) {
            arguments.put("requests", operations.size());
            return arguments;
        }
        for (Operation operation : operations) {
            String role = switch (operation.kind()) {
                case SEND -> "to";
                case COLLECTIVE -> "root";
                case RECEIVE, PROBE, OTHER -> "from";
            };
            if (operation.peer() >= 0) arguments.putIfAbsent(role, operation.peer());
            if (operations.size() > 1) continue;
            if (operation.group() != null) arguments.put("on", String.valueOf(operation.group()));
            if (operation.kind() != Operation.Kind.COLLECTIVE && operation.peer() >= 0 && operation.tag() >= 0)
                arguments.put("tag", operation.tag());
            if (Profiler.bytesOf(operation) > 0) arguments.put("bytes", Profiler.bytesOf(operation));
        }
        return arguments;
    }
}
