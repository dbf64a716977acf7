package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Format;
import dev.floe.probes.crash.stack.Frame;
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

    private final Drafts drafts;
    private final List<Draft> kept = new ArrayList<>();

    private Duplicates(Drafts drafts) {
        this.drafts = drafts;
    }

    static List<Draft> join(Drafts drafts) {
        Duplicates duplicates = new Duplicates(drafts);
        forgetSharedLabels(drafts.all());
        for (Draft draft : drafts.all()) {
            boolean tooLittle = draft.kind == Draft.Kind.BARE_STACK
                    && draft.stack().map(stack -> stack.frames().size() < 2).orElse(true);
            boolean joined = draft.kind == Draft.Kind.NOTICE
                    ? duplicates.joinNotice(draft)
                    : tooLittle || duplicates.joinReport(draft);
            if (!joined) duplicates.kept.add(draft);
        }
        return duplicates.kept;
    }

    /** A label that several processes carry, and the only one in the log, numbers a test and not a rank. */
    private static void forgetSharedLabels(List<Draft> all) {
        Map<Integer, Set<Integer>> pids = new HashMap<>();
        for (Draft draft : all) {
            if (draft.rank >= 0 && draft.pid > 0 && draft.kind != Draft.Kind.NOTICE)
                pids.computeIfAbsent(draft.rank, _ -> new HashSet<>()).add(draft.pid);
        }
        if (pids.size() != 1 || pids.values().iterator().next().size() < 2) return;
        all.stream()
                .filter(draft -> draft.kind != Draft.Kind.NOTICE && pids.containsKey(draft.rank))
                .forEach(draft -> draft.rank = -1);
    }

    private boolean joinNotice(Draft notice) {
        Optional<Draft> same = drafts.findForLauncher(notice);
        if (same.isPresent()) {
            same.get().absorb(notice);
            return true;
        }
        boolean fallout = notice.signal == null || CLEAN_UP_SIGNALS.contains(notice.signal);
        List<Draft> causes = earlier(draft ->
                fallout ? isNear(draft, notice) && (draft.kind != Draft.Kind.NOTICE) : explains(draft, notice));
        if (causes.size() == 1 && !fallout) causes.getFirst().absorb(notice);
        if (!causes.isEmpty()) return true;
        if (!fallout)
            kept.removeIf(draft ->
                    draft.kind == Draft.Kind.NOTICE && draft.signal != null && CLEAN_UP_SIGNALS.contains(draft.signal));
        return false;
    }

    private static boolean isNear(Draft draft, Draft later) {
        return later.line - draft.line < 5000;
    }

    private static boolean explains(Draft draft, Draft notice) {
        // A JVM ends by aborting, whatever signal it has reported.
        boolean endsInAbort =
                draft.signal == null || draft.reporters.contains(Format.HS_ERR) || draft.format == Format.ASAN;
        boolean aborted = endsInAbort && "SIGABRT".equals(notice.signal);
        boolean otherProcess = (draft.pid > 0 && notice.pid > 0) || draft.format == Format.GDB;
        return (aborted || Objects.equals(draft.signal, notice.signal)) && !otherProcess && ranksAgree(draft, notice);
    }

    private boolean joinReport(Draft report) {
        Optional<Draft> same =
                earlier(draft -> isSameProcess(draft, report)).stream().findFirst();
        same.ifPresent(draft -> {
            if (draft.kind == Draft.Kind.LAST_WORDS && draft.stack().isEmpty()) {
                draft.format = report.format;
                draft.kind = Draft.Kind.REPORT;
            }
            draft.absorb(report);
        });
        // A launcher's notice looks the process up by its pid, and must find the report that is kept.
        same.filter(draft -> draft.pid == report.pid).ifPresent(draft -> drafts.identify(draft, draft.host, draft.pid));
        return same.isPresent();
    }

    private static boolean isSameProcess(Draft draft, Draft report) {
        if (draft.kind == Draft.Kind.NOTICE || !ranksAgree(draft, report) || (draft.pid > 0 && report.pid > 0))
            return false;
        if (draft.kind == Draft.Kind.LAST_WORDS && draft.stack().isEmpty())
            return "SIGABRT".equals(report.signal) && report.line - draft.line < 200;
        if (!Collections.disjoint(draft.reporters, report.reporters)) return false;
        if (report.thread > 0 && (report.thread == draft.pid || report.thread == draft.thread)) return true;
        Stack later = report.stack().orElse(null);
        if (later == null) return false;
        Stack first = draft.stack().orElse(null);
        if (first == null)
            return draft.format == Format.UCX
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

    private static boolean ranksAgree(Draft one, Draft other) {
        return one.rank < 0 || other.rank < 0 || one.rank == other.rank;
    }

    private List<Draft> earlier(Predicate<Draft> wanted) {
        return kept.subList(Math.max(0, kept.size() - NEIGHBOURS), kept.size()).stream()
                .filter(wanted)
                .toList();
    }
}
