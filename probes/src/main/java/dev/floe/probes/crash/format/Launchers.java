package dev.floe.probes.crash.format;

import dev.floe.probes.crash.format.PartialCrash.Kind;
import dev.floe.probes.crash.stack.Reporter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Hydra, Open MPI's mpirun, srun and shells say about a process that died. */
final class Launchers extends LogFormat {
    private static final String DEATHS =
            "Segmentation fault|Bus error|Aborted|Illegal instruction|Floating point exception";
    private static final Pattern DEATH = loose("(" + DEATHS + ") \\z");
    private static final Pattern SRUN_HOST = loose("error: ([\\w.-]++)\\z");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9}+)(?:-(\\d{1,9}+))?");
    private static final int MAX_TASKS_IN_A_LINE = 1024;
    private static final int BANNER_LINES = 40;

    private final PartialCrashes partials;
    private @Nullable PartialCrash banner;

    Launchers(PartialCrashes partials) {
        this.partials = partials;
        cue("BAD TERMINATION", "EXIT STRING", "noticed that process rank", "(core dumped)", "srun: error:");
        rule("BAD TERMINATION", "BAD TERMINATION OF ONE", hit -> banner = notice(Reporter.HYDRA, hit));
        rule(
                List.of("= PID", "= RANK"),
                "= (?:RANK (\\d{1,9}+) )?PID (\\d{1,9}+) RUNNING AT ([\\w.-]++)",
                hit -> banner(hit).ifPresent(partial -> identify(partial, hit)));
        rule(
                "EXIT CODE:",
                "EXIT CODE: (\\d{1,9}+)",
                hit -> banner(hit).ifPresent(partial -> exitCode(partial, hit.decimal(1))));
        rule(
                "KILLED BY SIGNAL:",
                "KILLED BY SIGNAL: (\\d{1,2}+)",
                hit -> banner(hit).ifPresent(partial -> partial.signal(Signals.name(hit.decimal(1), ""))));
        rule("EXIT STRING:", "EXIT STRING: ([^()]{0,60}+)\\(signal (\\d{1,2}+)\\)", this::exitString);
        rule(
                "noticed that process rank",
                "noticed that process rank (\\d{1,9}+) with PID (\\d{1,9}+) on node (\\S+?) exited on signal (\\d{1,2}+)(?: \\(([^()]{0,60}+)\\))?",
                this::mpirun);
        rule(": task", ": tasks? (\\d[\\d,-]*+): (" + DEATHS + ")(?: \\(core dumped\\))?", this::srun);
        rule(
                "(core dumped)",
                "\\(core dumped\\)",
                hit -> hit.before(DEATH)
                        .ifPresent(death -> notice(Reporter.SHELL, hit).signal(Signals.described(death.group(1)))));
    }

    private PartialCrash notice(Reporter format, RuleMatch hit) {
        PartialCrash partial = partials.begin(format, Kind.NOTICE, hit);
        partial.rank = -1;
        return partial;
    }

    private Optional<PartialCrash> banner(RuleMatch hit) {
        return Optional.ofNullable(banner).filter(partial -> hit.line() - partial.line() < BANNER_LINES);
    }

    /** The match's first three groups are the rank, the pid and the host. */
    private static void identify(PartialCrash notice, RuleMatch hit) {
        notice.rank = hit.decimal(1);
        notice.pid = hit.decimal(2);
        notice.host = hit.group(3);
    }

    /** This line is trusted over the exit code, which may be that of a rank that Hydra killed afterwards. */
    private void exitString(RuleMatch hit) {
        PartialCrash partial = banner(hit).orElseGet(() -> notice(Reporter.HYDRA, hit));
        String signal = Signals.name(hit.decimal(2), hit.group(1));
        partial.namesBystander = partial.signal != null && !partial.signal.equals(signal);
        partial.signal = signal;
        partial.messages.clear();
        banner = null;
    }

    private void mpirun(RuleMatch hit) {
        PartialCrash partial = notice(Reporter.OMPI, hit);
        identify(partial, hit);
        partial.signal(Signals.name(hit.decimal(4), String.valueOf(hit.optional(5))));
    }

    private void srun(RuleMatch hit) {
        String host = hit.before(SRUN_HOST).map(found -> found.group(1)).orElse(null);
        int left = MAX_TASKS_IN_A_LINE;
        for (Groups range : hit.allIn(1, RANGE)) {
            int first = range.decimal(1);
            int last = Math.max(first, range.decimal(2));
            for (int task = first; task <= last && left-- > 0; task++) {
                PartialCrash partial = notice(Reporter.SHELL, hit);
                partial.rank = task;
                partial.host = host;
                partial.signal(Signals.described(hit.group(2)));
            }
        }
    }

    /** Hydra gives a rank's signal as its exit code, or 128 more where a shell stood between. */
    private static void exitCode(PartialCrash partial, int code) {
        if (code == 9 || code == 11 || (code > 128 && code <= 128 + 15)) partial.signal(Signals.name(code % 128, ""));
        else partial.say("exit code " + code);
    }
}
