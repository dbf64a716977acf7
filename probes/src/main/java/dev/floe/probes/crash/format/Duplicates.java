package dev.floe.probes.crash.format;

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

    private final PartialCrashes drafts;
    private final List<PartialCrash> kept = new ArrayList<>();

    private Duplicates(PartialCrashes drafts) {
        this.drafts = drafts;
    }

    static List<PartialCrash> join(PartialCrashes drafts) {
        Duplicates duplicates = new Duplicates(drafts);
        forgetSharedLabels(drafts.all());
        for (PartialCrash draft : drafts.all()) {
            boolean tooLittle = draft.kind == PartialCrash.Kind.BARE_STACK
                    && draft.stack().map(stack -> stack.frames().size() < 2).orElse(true);
            boolean joined = draft.kind == PartialCrash.Kind.NOTICE
                    ? duplicates.joinNotice(draft)
                    : tooLittle || duplicates.joinReport(draft);
            if (!joined) duplicates.kept.add(draft);
        }
        return duplicates.kept;
    }

    /** A label that several processes carry, and the only one in the log, numbers a test and not a rank. */
    private static void forgetSharedLabels(List<PartialCrash> all) {
        Map<Integer, Set<Integer>> pids = new HashMap<>();
        for (PartialCrash draft : all) {
            if (draft.rank >= 0 && draft.pid > 0 && draft.kind != PartialCrash.Kind.NOTICE)
                pids.computeIfAbsent(draft.rank, _ -> new HashSet<>()).add(draft.pid);
        }
        if (pids.size() != 1 || pids.values().iterator().next().size() < 2) return;
        all.stream()
                .filter(draft -> draft.kind != PartialCrash.Kind.NOTICE && pids.containsKey(draft.rank))
                .forEach(draft -> draft.rank = -1);
    }

    private boolean joinNotice(PartialCrash notice) {
        Optional<PartialCrash> same = drafts.findForLauncher(notice);
        if (same.isPresent()) {
            same.get().absorb(notice);
            return true;
        }
        boolean fallout = notice.signal == null || CLEAN_UP_SIGNALS.contains(notice.signal);
        List<PartialCrash> causes = earlier(draft ->
                fallout ? isNear(draft, notice) && (draft.kind != PartialCrash.Kind.NOTICE) : explains(draft, notice));
        if (causes.size() == 1 && !fallout) causes.getFirst().absorb(notice);
        if (!causes.isEmpty()) return true;
        if (!fallout)
            kept.removeIf(draft -> draft.kind == PartialCrash.Kind.NOTICE
                    && draft.signal != null
                    && CLEAN_UP_SIGNALS.contains(draft.signal));
        return false;
    }

    private static boolean isNear(PartialCrash draft, PartialCrash later) {
        return later.line - draft.line < 5000;
    }

    private static boolean explains(PartialCrash draft, PartialCrash notice) {
        // A JVM ends by aborting, whatever signal it has reported.
        boolean endsInAbort =
                draft.signal == null || draft.reporters.contains(Reporter.HS_ERR) || draft.format == Reporter.ASAN;
        boolean aborted = endsInAbort && "SIGABRT".equals(notice.signal);
        boolean otherProcess = (draft.pid > 0 && notice.pid > 0) || draft.format == Reporter.GDB;
        return (aborted || Objects.equals(draft.signal, notice.signal)) && !otherProcess && ranksAgree(draft, notice);
    }

    private boolean joinReport(PartialCrash report) {
        Optional<PartialCrash> same =
                earlier(draft -> isSameProcess(draft, report)).stream().findFirst();
        same.ifPresent(draft -> {
            if (draft.kind == PartialCrash.Kind.LAST_WORDS && draft.stack().isEmpty()) {
                draft.format = report.format;
                draft.kind = PartialCrash.Kind.REPORT;
            }
            draft.absorb(report);
        });
        // A launcher's notice looks the process up by its pid, and must find the report that is kept.
        same.filter(draft -> draft.pid == report.pid).ifPresent(draft -> drafts.identify(draft, draft.host, draft.pid));
        return same.isPresent();
    }

    private static boolean isSameProcess(PartialCrash draft, PartialCrash report) {
        if (draft.kind == PartialCrash.Kind.NOTICE || !ranksAgree(draft, report) || (draft.pid > 0 && report.pid > 0))
            return false;
        if (draft.kind == PartialCrash.Kind.LAST_WORDS && draft.stack().isEmpty())
            return "SIGABRT".equals(report.signal) && report.line - draft.line < 200;
        if (!Collections.disjoint(draft.reporters, report.reporters)) return false;
        if (report.thread > 0 && (report.thread == draft.pid || report.thread == draft.thread)) return true;
        Stack later = report.stack().orElse(null);
        if (later == null) return false;
        Stack first = draft.stack().orElse(null);
        if (first == null)
            return draft.format == Reporter.UCX
                    && later.frames().stream().anyMatch(frame -> frame.name().contains("ucs_handle_error"));
        boolean signalsAgree = draft.signal == null || report.signal == null || draft.signal.equals(report.signal);
        return signalsAgree
                && (sharesAddress(first, later)
                        || (first.firstNamed().isPresent() && name(first).equals(name(later))));
    }

    private static String name(Stack stack) {
        return stack.firstNamed().map(Frame::name).orElse("");
    }

    /** gfortran prints return addresses less one. */
    private static boolean sharesAddress(Stack first, Stack later) {
        long pc = first.first().map(Frame::pc).orElse(0L);
        return pc > 0 && later.frames().stream().anyMatch(frame -> Math.abs(frame.pc() - pc) <= 1);
    }

    private static boolean ranksAgree(PartialCrash one, PartialCrash other) {
        return one.rank < 0 || other.rank < 0 || one.rank == other.rank;
    }

    private List<PartialCrash> earlier(Predicate<PartialCrash> wanted) {
        return kept.subList(Math.max(0, kept.size() - NEIGHBOURS), kept.size()).stream()
                .filter(wanted)
                .toList();
    }
}
