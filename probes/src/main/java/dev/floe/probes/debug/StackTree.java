package dev.floe.probes.debug;

import dev.floe.engine.text.StackFrames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The stacks of the threads of one name, merged from the outermost frame inwards.
 *
 * @param ranks those that pass through these frames
 * @param faulted those whose failing thread ends here
 * @param frames outermost first, up to where the ranks part
 */
public record StackTree(
        String thread, List<Integer> ranks, List<Integer> faulted, List<String> frames, List<StackTree> branches) {
    private record Trace(int rank, boolean faulted, List<String> frames) {}

    /**
     * Merges the ranks' threads by name.
     *
     * @param everything whether to keep the threads and frames that show only the JDK, the engine or MPI at work
     */
    public static List<StackTree> merge(List<RankStacks> ranks, boolean everything) {
        Map<String, List<Trace>> byThread = new LinkedHashMap<>();
        for (RankStacks rank : ranks) {
            for (ThreadStack thread : rank.threads()) {
                boolean faulted = !thread.name().isEmpty() && thread.name().equals(rank.faultingThread());
                if (thread.frames().isEmpty() || !(everything || faulted || isUsers(thread))) continue;
                List<String> inwards = thread.frames().reversed();
                List<String> frames =
                        StackFrames.fold(everything || faulted ? inwards : upToLibraryCall(withoutStartUp(inwards)));
                byThread.computeIfAbsent(thread.name(), _ -> new ArrayList<>())
                        .add(new Trace(rank.rank(), faulted, frames));
            }
        }
        return byThread.entrySet().stream()
                .map(thread -> grow(thread.getKey(), thread.getValue(), 0))
                .sorted(Comparator.comparing((StackTree tree) -> !tree.thread().equals("main"))
                        .thenComparing(StackTree::thread))
                .toList();
    }

    private static boolean isUsers(ThreadStack thread) {
        return thread.name().equals("main")
                || thread.frames().stream().anyMatch(frame -> isJava(frame) && !isLibrarys(frame))
                || MpiCall.in(thread.frames()).isPresent();
    }

    private static List<String> withoutStartUp(List<String> inwards) {
        List<String> kept = inwards.stream()
                // The monitor starts the program's threads, in order to count them.
                .dropWhile(frame -> NativeFrame.isStartUp(frame) || frame.contains("[libfloe-monitor"))
                // A Java thread begins in the JDK, and often in an executor.
                .dropWhile(StackFrames::isJdks)
                .toList();
        return kept.isEmpty() ? inwards : kept;
    }

    /** Ranks that wait in the same call are caught at different points of its polling, which would part them. */
    private static List<String> upToLibraryCall(List<String> inwards) {
        Optional<MpiCall> call = MpiCall.in(inwards.reversed());
        if (call.isPresent())
            return endingAt(
                    inwards, inwards.size() - call.get().caller(), call.get().name());
        int usersInnermost = -1;
        for (int i = 0; i < inwards.size(); i++) {
            if (!isLibrarys(inwards.get(i))) usersInnermost = i;
        }
        int called = usersInnermost + 1;
        if (usersInnermost < 0 || called == inwards.size()) return inwards;
        return endingAt(inwards, called, inwards.get(called).replaceFirst(" ?\\(.*", ""));
    }

    private static List<String> endingAt(List<String> inwards, int callers, String call) {
        return Stream.concat(inwards.stream().limit(callers), Stream.of(call)).toList();
    }

    private static boolean isJava(String frame) {
        return frame.matches("[^\\s(]+\\.[^\\s(]+\\(.*\\)");
    }

    static boolean isLibrarys(String frame) {
        return StackFrames.isJdks(frame) || StackFrames.isEngines(frame);
    }

    private static StackTree grow(String thread, List<Trace> traces, int from) {
        int end = from;
        while (agreeAt(traces, end)) end++;
        Map<String, List<Trace>> byNextFrame = new LinkedHashMap<>();
        List<Integer> faulted = new ArrayList<>();
        for (Trace trace : traces) {
            if (trace.frames().size() > end) {
                byNextFrame
                        .computeIfAbsent(trace.frames().get(end), _ -> new ArrayList<>())
                        .add(trace);
            } else if (trace.faulted()) {
                faulted.add(trace.rank());
            }
        }
        List<StackTree> branches = new ArrayList<>();
        for (List<Trace> group : byNextFrame.values()) branches.add(grow(thread, group, end));
        List<Integer> ranks =
                traces.stream().map(Trace::rank).distinct().sorted().toList();
        return new StackTree(thread, ranks, faulted, traces.getFirst().frames().subList(from, end), branches);
    }

    private static boolean agreeAt(List<Trace> traces, int depth) {
        List<String> first = traces.getFirst().frames();
        return traces.stream()
                .allMatch(trace -> trace.frames().size() > depth
                        && trace.frames().get(depth).equals(first.get(depth)));
    }
}
