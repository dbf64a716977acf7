package dev.floe.probes.crash;

import dev.floe.probes.crash.cause.Outcome;
import dev.floe.probes.crash.format.Crash;
import dev.floe.probes.crash.stack.FoldedFrames;
import java.util.List;

/**
 * The result of a triage.
 *
 * @param crashes in the order of the logs
 * @param groups the largest first
 * @param omitted how many more processes crashed than could be held in memory
 * @param notes what kept the result from being better
 */
public record Findings(Outcome outcome, List<Crash> crashes, List<Group> groups, long omitted, List<String> notes) {

    /** Processes with equal stacks. The stack is the first one's, without its handlers and with recursion folded. */
    public record Group(List<Crash> crashes, List<FoldedFrames> stack) {}
}
