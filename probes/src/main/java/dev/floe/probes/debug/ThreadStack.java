package dev.floe.probes.debug;

import dev.floe.engine.protocol.Progress;
import dev.floe.engine.text.StackFrames;
import java.util.ArrayList;
import java.util.List;

/**
 * One thread's stack.
 *
 * @param frames innermost first
 */
public record ThreadStack(String name, List<String> frames) {
    /** Reads the form of the engine's thread dumps. */
    static List<ThreadStack> parse(String dump) {
        List<ThreadStack> threads = new ArrayList<>();
        dump.lines().forEach(line -> {
            if (line.length() > 1 && line.startsWith("\"")) {
                threads.add(new ThreadStack(line.substring(1, line.length() - 1), new ArrayList<>()));
            } else if (line.startsWith("\tat ") && !threads.isEmpty() && !isGenerated(line)) {
                threads.getLast().frames().add(line.substring("\tat ".length()));
            }
        });
        return threads;
    }

    /** The program's own frames inside the engine's poll, innermost first. Empty unless the thread is in a handler or callback. */
    public List<String> framesInsidePoll() {
        int poll = 0;
        while (poll < frames.size() && !frames.get(poll).contains(Progress.class.getName() + ".poll(")) poll++;
        if (poll == frames.size()) return List.of();
        return frames.subList(0, poll).stream()
                .filter(frame -> !StackTree.isLibrarys(frame))
                .toList();
    }

    /** The program's own frames, innermost first. Empty if the thread is in a call of the engine. */
    public List<String> framesAtWork() {
        boolean inEngine = frames.stream().takeWhile(StackTree::isLibrarys).anyMatch(StackFrames::isEngines);
        if (inEngine || (!frames.isEmpty() && frames.getFirst().startsWith("("))) return List.of();
        return frames.stream().filter(frame -> !StackTree.isLibrarys(frame)).toList();
    }

    static String format(List<ThreadStack> threads) {
        StringBuilder dump = new StringBuilder();
        for (ThreadStack thread : threads) {
            dump.append('"').append(thread.name()).append("\"\n");
            thread.frames().forEach(frame -> dump.append("\tat ").append(frame).append('\n'));
        }
        return dump.toString();
    }

    /**
     * Writes a frame as a thread dump does, for jhsdb and JFR, which know no file. It is taken to be named after the
     * outermost class.
     *
     * @param line negative for a native method
     */
    public static String frame(String type, String method, int line) {
        String outermost = type.substring(type.lastIndexOf('.') + 1).replaceFirst("\\$.*", "");
        return type + "." + method + "(" + (line < 0 ? "Native Method" : outermost + ".java:" + line) + ")";
    }

    /** The classes behind lambdas and method handles have an address in their name, which differs in every process. */
    static boolean isGenerated(String frame) {
        return frame.matches("[^(\\[]*[/+]0x\\p{XDigit}+\\..*") || frame.contains("$Holder.");
    }
}
