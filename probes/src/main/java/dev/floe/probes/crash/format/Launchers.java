package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Reporter;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Hydra, Open MPI's mpirun, srun and shells say about a process that died. */
final class Launchers implements LogFormat {
    private static final String DEATHS =
            "Segmentation fault|Bus error|Aborted|Illegal instruction|Floating point exception";
    private static final Pattern DEATH = Rule.loose("(" + DEATHS + ") \\z");
    private static final Pattern SRUN_HOST = Rule.loose("error: ([\\w.-]++)\\z");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9}+)(?:-(\\d{1,9}+))?");
    private static final int MAX_TASKS_IN_A_LINE = 1024;
    private static final int BANNER_LINES = 40;

    private final PartialCrashes partials;
    private @Nullable PartialCrash banner;

    Launchers(PartialCrashes partials) {
        this.partials = partials;
    }

    @Override
    public List<String> cues() {
        return List.of("BAD TERMINATION", "EXIT STRING", "noticed that process rank", "(core dumped)", "srun: error:");
    }

    @Override
    public List<Rule> rules() {
        return List.of(
                Rule.at("BAD TERMINATION", "BAD TERMINATION OF ONE", hit -> banner = notice(Reporter.HYDRA, hit)),
                Rule.at(
                        List.of("= PID", "= RANK"),
                        "= (?:RANK (\\d{1,9}+) )?PID (\\d{1,9}+) RUNNING AT ([\\w.-]++)",
                        hit -> inBanner(hit, partial -> {
                            partial.rank = RuleMatch.decimal(hit.optional(1));
                            partial.pid = RuleMatch.decimal(hit.group(2));
                            partial.host = hit.group(3);
                        })),
                Rule.at(
                        "EXIT CODE:",
                        "EXIT CODE: (\\d{1,9}+)",
                        hit -> inBanner(hit, partial -> exitCode(partial, RuleMatch.decimal(hit.group(1))))),
                Rule.at(
                        "KILLED BY SIGNAL:",
                        "KILLED BY SIGNAL: (\\d{1,2}+)",
                        hit -> inBanner(
                                hit, partial -> partial.signal(Signals.name(RuleMatch.decimal(hit.group(1)), "")))),
                Rule.at("EXIT STRING:", "EXIT STRING: ([^()]{0,60}+)\\(signal (\\d{1,2}+)\\)", this::exitString),
                Rule.at(
                        "noticed that process rank",
                        "noticed that process rank (\\d{1,9}+) with PID (\\d{1,9}+) on node (\\S+?) exited on signal (\\d{1,2}+)(?: \\(([^()]{0,60}+)\\))?",
                        this::mpirun),
                Rule.at(": task", ": tasks? (\\d[\\d,-]*+): (" + DEATHS + ")(?: \\(core dumped\\))?", this::srun),
                Rule.at(
                        "(core dumped)",
                        "\\(core dumped\\)",
                        hit -> hit.before(DEATH)
                                .ifPresent(death ->
                                        notice(Reporter.SHELL, hit).signal(Signals.described(death.group(1))))));
    }

    private PartialCrash notice(Reporter format, RuleMatch hit) {
        PartialCrash partial = partials.begin(format, hit);
        partial.kind = PartialCrash.Kind.NOTICE;
        partial.rank = -1;
        return partial;
    }

    private void inBanner(RuleMatch hit, Consumer<PartialCrash> action) {
        if (banner != null && hit.line() - banner.line < BANNER_LINES) action.accept(banner);
    }

    /** This line is trusted over the exit code, which may be that of a rank that Hydra killed afterwards. */
    private void exitString(RuleMatch hit) {
        PartialCrash partial =
                banner != null && hit.line() - banner.line < BANNER_LINES ? banner : notice(Reporter.HYDRA, hit);
        String signal = Signals.name(RuleMatch.decimal(hit.group(2)), hit.group(1));
        partial.namesBystander = partial.signal != null && !partial.signal.equals(signal);
        partial.signal = signal;
        partial.messages.clear();
        banner = null;
    }

    private void mpirun(RuleMatch hit) {
        PartialCrash partial = notice(Reporter.OMPI, hit);
        partial.rank = RuleMatch.decimal(hit.group(1));
        partial.pid = RuleMatch.decimal(hit.group(2));
        partial.host = hit.group(3);
        partial.signal(Signals.name(RuleMatch.decimal(hit.group(4)), String.valueOf(hit.optional(5))));
    }

    private void srun(RuleMatch hit) {
        String host = hit.before(SRUN_HOST).map(found -> found.group(1)).orElse(null);
        int left = MAX_TASKS_IN_A_LINE;
        for (Matcher range = RANGE.matcher(hit.group(1)); range.find(); ) {
            int first = RuleMatch.decimal(range.group(1));
            int last = Math.max(first, RuleMatch.decimal(range.group(2)));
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
