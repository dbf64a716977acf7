package dev.floe.probes.crash.format;

import dev.floe.probes.crash.format.PartialCrash.Kind;
import dev.floe.probes.crash.stack.Reporter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The processes that one log has reported on so far. */
final class PartialCrashes {
    private final List<PartialCrash> all = new ArrayList<>();
    private final Map<Integer, List<PartialCrash>> byPid = new HashMap<>();
    // As their own processes name them.
    private final Set<String> hosts = new HashSet<>();

    PartialCrash begin(Reporter format, RuleMatch hit) {
        PartialCrash partial = new PartialCrash(format, hit);
        all.add(partial);
        return partial;
    }

    PartialCrash begin(Reporter format, Kind kind, RuleMatch hit) {
        PartialCrash partial = begin(format, hit);
        partial.kind = kind;
        return partial;
    }

    PartialCrash begin(Reporter format, RuleMatch hit, @Nullable String host, int pid) {
        PartialCrash partial = begin(format, hit);
        identify(partial, host, pid);
        return partial;
    }

    void identify(PartialCrash partial, @Nullable String host, int pid) {
        partial.host = host;
        partial.pid = pid;
        if (host != null) hosts.add(shortName(host));
        if (pid > 0) byPid.computeIfAbsent(pid, _ -> new ArrayList<>(1)).add(partial);
    }

    /** The latest report on a process. */
    Optional<PartialCrash> find(@Nullable String host, int pid) {
        return byPid.getOrDefault(pid, List.of()).reversed().stream()
                .filter(partial ->
                        host == null || partial.host == null || shortName(host).equals(shortName(partial.host)))
                .findFirst();
    }

    /**
     * The report on the process that a launcher names. A launcher calls a host what the user did, such as
     * {@code localhost} or an address, while the process gives the host's own name.
     */
    Optional<PartialCrash> findForLauncher(PartialCrash notice) {
        Optional<PartialCrash> same = find(notice.host, notice.pid);
        String host = notice.host;
        List<PartialCrash> namesakes = byPid.getOrDefault(notice.pid, List.of());
        if (same.isPresent() || host == null || namesakes.isEmpty() || hosts.contains(shortName(host))) return same;
        boolean onOneHost =
                namesakes.stream().map(partial -> partial.host).distinct().count() == 1;
        PartialCrash latest = namesakes.getLast();

        return onOneHost && PartialCrash.ranksAgree(latest.rank, notice.rank) ? Optional.of(latest) : Optional.empty();
    }

    /** The report that a tool's heading belongs to: another tool's on the same process, or else a new one. */
    PartialCrash join(Reporter format, RuleMatch hit, @Nullable String host, int pid) {
        PartialCrash partial = find(host, pid)
                .filter(known -> !(known.complete && known.reporters.contains(format)))
                .orElseGet(() -> begin(format, hit, host, pid));
        if (partial.reporters.add(format)) partial.complete = false;
        if (partial.host == null) partial.host = host;
        if (partial.rank < 0) partial.rank = hit.rank();
        return partial;
    }

    private static String shortName(String host) {
        int dot = host.indexOf('.');
        return dot < 0 || Character.isDigit(host.charAt(0)) ? host : host.substring(0, dot);
    }

    List<PartialCrash> all() {
        return all;
    }
}
