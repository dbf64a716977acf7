package dev.floe.engine.memory.guard;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.state.ErrorLog;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects what a close found unreleased, and reports it grouped by call site. For one thread. */
public final class LeakReport {
    private static final int MAX_LINES = 20;

    /** What a report does. */
    public enum Policy {
        IGNORE,
        WARN,
        STRICT
    }

    private record Group(String what, String site) {}

    private final String owner;
    private final Map<Group, Long> counts = new LinkedHashMap<>();

    /** The owner is what is being closed, such as {@code worker 0}. */
    public LeakReport(String owner) {
        this.owner = owner;
    }

    /**
     * Counts one leak.
     *
     * @param what a singular noun with its details, such as {@code receive from rank 1}
     * @param site where it was made, or empty if that was not recorded
     */
    public void add(String what, String site) {
        counts.merge(new Group(what, site), 1L, Long::sum);
    }

    /** Says nothing if nothing leaked. In strict mode it throws, so call it when all else is closed. */
    public void report() {
        Policy policy = GuardVariables.LEAKS.get();
        if (counts.isEmpty() || policy == Policy.IGNORE) return;
        String message = describe();
        counts.clear();
        ErrorLog.record("leak", -1, message);
        if (policy == Policy.STRICT) throw new FloeException(message);
        Log.warn(message);
    }

    private String describe() {
        List<Map.Entry<Group, Long>> groups = new ArrayList<>(counts.entrySet());
        groups.sort(Map.Entry.<Group, Long>comparingByValue().reversed());
        long total = counts.values().stream().mapToLong(Long::longValue).sum();
        StringBuilder text = new StringBuilder(owner + " closed with " + Text.count(total, "leak") + ":");
        for (Map.Entry<Group, Long> group : groups.subList(0, Math.min(MAX_LINES, groups.size()))) {
            String site = group.getKey().site();
            text.append("\n  ")
                    .append(group.getValue())
                    .append(" x ")
                    .append(group.getKey().what());
            if (!site.isEmpty()) text.append(", from ").append(site);
        }
        if (groups.size() > MAX_LINES)
            text.append("\n  and ").append(groups.size() - MAX_LINES).append(" more groups");
        if (GuardMode.mode() != GuardMode.PARANOID
                && counts.keySet().stream().anyMatch(group -> group.site().isEmpty())) {
            text.append("\nSet memory_guard=paranoid to see every call site.");
        }
        return text.toString();
    }
}
