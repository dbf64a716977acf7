package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Format;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Hydra, Open MPI's mpirun, srun and shells say about a process that died. */
final class Launchers implements Dialect {
    private static final String DEATHS =
            "Segmentation fault|Bus error|Aborted|Illegal instruction|Floating point exception";
    private static final Pattern DEATH = Rule.loose("(" + DEATHS + ") \\z");
    private static final int BANNER_LINES = 40;

    private final Drafts drafts;
    private @Nullable Draft banner;

    Launchers(Drafts drafts) {
        this.drafts = drafts;
    }

    @Override
    public List<String> cues() {
        return List.of("BAD TERMINATION", "EXIT STRING", "noticed that process rank", "(core dumped)", "srun: error:");
    }

    @Override
    public List<Rule> rules() {
        return List.of(
                Rule.at("BAD TERMINATION", "BAD TERMINATION OF ONE", hit -> banner = notice(Format.HYDRA, hit)),
                Rule.at(
                        List.of("= PID", "= RANK"),
                        "= (?:RANK (\\d{1,9}+) )?PID (\\d{1,9}+) RUNNING AT ([\\w.-]++)",
                        hit -> inBanner(hit, draft -> {
                            draft.rank = Hit.decimal(hit.optional(1));
                            draft.pid = Hit.decimal(hit.group(2));
                            draft.host = hit.group(3);
                        })),
                Rule.at(
                        "EXIT CODE:",
                        "EXIT CODE: (\\d++)",
                        hit -> inBanner(hit, draft -> draft.say("exit code " + hit.group(1)))),
                Rule.at(
                        "KILLED BY SIGNAL:",
                        "KILLED BY SIGNAL: (\\d{1,2}+)",
                        hit -> inBanner(hit, draft -> draft.signal(Signals.name(Hit.decimal(hit.group(1)), "")))),
                Rule.at("EXIT STRING:", "EXIT STRING: ([^()]{0,60}+)\\(signal (\\d{1,2}+)\\)", this::exitString),
                Rule.at(
                        "noticed that process rank",
                        "noticed that process rank (\\d{1,9}+) with PID (\\d{1,9}+) on node (\\S+?) exited on signal (\\d{1,2}+)(?: \\(([^()]{0,60}+)\\))?",
                        this::mpirun),
                Rule.at(": task", ": tasks? (\\d{1,9}+)[\\d,-]*+: (" + DEATHS + ")(?: \\(core dumped\\))?", this::srun),
                Rule.at(
                        "(core dumped)",
                        "\\(core dumped\\)",
                        hit -> hit.before(DEATH)
                                .ifPresent(
                                        death -> notice(Format.SHELL, hit).signal(Signals.described(death.group(1))))));
    }

    private Draft notice(Format format, Hit hit) {
        Draft draft = drafts.begin(format, hit);
        draft.kind = Draft.Kind.NOTICE;
        draft.rank = -1;
        return draft;
    }

    private void inBanner(Hit hit, Consumer<Draft> action) {
        if (banner != null && hit.line() - banner.line < BANNER_LINES) action.accept(banner);
    }

    /** This line is trusted over the exit code, which may be that of a rank that Hydra killed afterwards. */
    private void exitString(Hit hit) {
        Draft draft = banner != null && hit.line() - banner.line < BANNER_LINES ? banner : notice(Format.HYDRA, hit);
        draft.signal = Signals.name(Hit.decimal(hit.group(2)), hit.group(1));
        draft.messages.clear();
        banner = null;
    }

    private void mpirun(Hit hit) {
        Draft draft = notice(Format.OMPI, hit);
        draft.rank = Hit.decimal(hit.group(1));
        draft.pid = Hit.decimal(hit.group(2));
        draft.host = hit.group(3);
        draft.signal(Signals.name(Hit.decimal(hit.group(4)), String.valueOf(hit.optional(5))));
    }

    private void srun(Hit hit) {
        Draft draft = notice(Format.SHELL, hit);
        draft.rank = Hit.decimal(hit.group(1));
        draft.signal(Signals.described(hit.group(2)));
    }
}
