package dev.floe.probes.crash.format;

import dev.floe.probes.crash.format.PartialCrash.Kind;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import dev.floe.probes.crash.stack.Stack;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Joins reports that describe one process although no pid ties them together. */
final class Duplicates {
    private static final int NEIGHBOURS = 256;
    private static final Set<String> CLEAN_UP_SIGNALS = Set.of("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT");

    private final PartialCrashes partials;
    private final List<PartialCrash> kept = new ArrayList<>();

    private final Set<PartialCrash> answered = new HashSet<>();

    private Duplicates(PartialCrashes partials) {
        this.partials = partials;
    }

    static List<PartialCrash> join(PartialCrashes partials) {
        Duplicates duplicates = new Duplicates(partials);
        forgetSharedLabels(partials.all());
        for (PartialCrash partial : partials.all()) {
            boolean tooLittle = partial.kind == Kind.BARE_STACK
                    && partial.stack()
                            .map(stack -> stack.frames().size() < 2
                                    || (partial.format == Reporter.GDB && LiveStacks.waitsInCall(stack.frames())))
                            .orElse(true);
            boolean joined = partial.kind == Kind.NOTICE
                    ? duplicates.joinNotice(partial)
                    : tooLittle || duplicates.joinReport(partial);
            if (!joined) duplicates.kept.add(partial);
        }
        return duplicates.kept;
    }

    /** A label that several processes carry, and the only one in the log, numbers a test and not a rank. */
    private static void forgetSharedLabels(List<PartialCrash> all) {
        Map<Integer, Set<Integer>> pids = new HashMap<>();
        for (PartialCrash partial : all) {
            if (partial.rank >= 0 && partial.pid > 0 && partial.kind != Kind.NOTICE)
                pids.computeIfAbsent(partial.rank, _ -> new HashSet<>()).add(partial.pid);
        }
        if (pids.size() != 1 || pids.values().iterator().next().size() < 2) return;
        all.stream()
                .filter(partial -> partial.kind != Kind.NOTICE && pids.containsKey(partial.rank))
                .forEach(partial -> partial.rank = -1);
    }

    private boolean joinNotice(PartialCrash notice) {
        Optional<PartialCrash> same = partials.findForLauncher(notice);
        if (same.isPresent()) {
            same.get().absorb(notice);
            return true;
        }
        boolean fallout = notice.signal == null || CLEAN_UP_SIGNALS.contains(notice.signal);
        List<PartialCrash> causes = earlier(partial ->
                fallout ? isNear(partial, notice) && (partial.kind != Kind.NOTICE) : explains(partial, notice));
        if (causes.size() == 1 && !fallout) causes.getFirst().absorb(notice);
        // Each task that srun lists is a process, so one report answers for only one of them.
        if (notice.format == Reporter.SHELL && notice.rank >= 0 && !fallout)
            return causes.size() == 1
                    || causes.stream().anyMatch(cause -> cause.rank == notice.rank)
                    || causes.stream().anyMatch(answered::add);
        if (!causes.isEmpty()) return true;
        if (!fallout)
            kept.removeIf(partial ->
                    partial.kind == Kind.NOTICE && partial.signal != null && CLEAN_UP_SIGNALS.contains(partial.signal));
        return false;
    }

    private static boolean isNear(PartialCrash partial, PartialCrash later) {
        return later.line() - partial.line() < 5000;
    }

    private static boolean explains(PartialCrash partial, PartialCrash notice) {
        // A JVM ends by aborting, whatever signal it has reported.
        boolean endsInAbort = partial.signal == null
                || partial.reporters.contains(Reporter.HS_ERR)
                || partial.format == Reporter.ASAN;
        boolean aborted = endsInAbort && "SIGABRT".equals(notice.signal);
        boolean neighbour = notice.namesBystander && partial.host != null && partial.host.equals(notice.host);
        boolean otherProcess = (partial.pid > 0 && notice.pid > 0 && !neighbour) || partial.format == Reporter.GDB;
        return (aborted || Objects.equals(partial.signal, notice.signal))
                && !otherProcess
                && PartialCrash.ranksAgree(partial.rank, notice.rank);
    }

    private boolean joinReport(PartialCrash report) {
        Optional<PartialCrash> same =
                earlier(partial -> isSameProcess(partial, report)).stream().findFirst();
        same.ifPresent(partial -> {
            if (partial.kind == Kind.LAST_WORDS && partial.stack().isEmpty()) {
                partial.format = report.format;
                partial.kind = Kind.REPORT;
            }
            partial.absorb(report);
        });
        // A launcher's notice looks the process up by its pid, and must find the report that is kept.
        same.filter(partial -> partial.pid == report.pid)
                .ifPresent(partial -> partials.identify(partial, partial.host, partial.pid));
        return same.isPresent();
    }

    private static boolean isSameProcess(PartialCrash partial, PartialCrash report) {
        if (partial.kind == Kind.NOTICE
                || !PartialCrash.ranksAgree(partial.rank, report.rank)
                || (partial.pid > 0 && report.pid > 0)) return false;
        if (partial.kind == Kind.LAST_WORDS && partial.stack().isEmpty())
            return aborts(report) && report.line() - partial.line() < 200;
        if (!Collections.disjoint(partial.reporters, report.reporters)) return false;
        // The C library prints the whole memory map before a debugger gets its turn.
        if (partial.reporters.contains(Reporter.GLIBC)
                && !partial.messages.isEmpty()
                && report.format == Reporter.GDB
                && aborts(report)) return true;
        if (report.thread > 0 && (report.thread == partial.pid || report.thread == partial.thread)) return true;
        Stack later = report.stack().orElse(null);
        if (later == null) return false;
        Stack first = partial.stack().orElse(null);
        if (first == null)
            return partial.format == Reporter.UCX
                    && later.frames().stream().anyMatch(frame -> frame.name().contains("ucs_handle_error"));
        boolean signalsAgree = partial.signal == null || report.signal == null || partial.signal.equals(report.signal);
        return signalsAgree
                && (sharesAddress(first, later)
                        || (first.firstNamed().isPresent() && name(first).equals(name(later))));
    }

    private static boolean aborts(PartialCrash report) {
        if (report.signal != null) return report.signal.equals("SIGABRT");
        return report.kind == Kind.BARE_STACK
                && report.stack().stream()
                        .flatMap(stack -> stack.frames().stream())
                        .anyMatch(frame -> frame.name().matches("_*(?:GI_+)?abort"));
    }

    private static String name(Stack stack) {
        return stack.firstNamed().map(Frame::name).orElse("");
    }

    /** gfortran prints return addresses less one. */
    private static boolean sharesAddress(Stack first, Stack later) {
        long pc = first.first().map(Frame::pc).orElse(0L);
        return pc > 0 && later.frames().stream().anyMatch(frame -> Math.abs(frame.pc() - pc) <= 1);
    }

    private List<PartialCrash> earlier(Predicate<PartialCrash> wanted) {
        return kept.subList(Math.max(0, kept.size() - NEIGHBOURS), kept.size()).stream()
                .filter(wanted)
                .toList();
    }
}
