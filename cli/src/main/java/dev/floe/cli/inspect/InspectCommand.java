package dev.floe.cli.inspect;

import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.cli.kit.Terminal;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Shell;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.MissingRows;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Grouping;
import dev.floe.probes.process.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe inspect}. */
@Command(
        name = "inspect",
        description = "Show the queues, pools, caches, variables and more of a running, stopped or dead job.")
public final class InspectCommand extends QueryCommand {

    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(10);

    @Parameters(index = "0", arity = "0..1", paramLabel = "TARGET", description = TargetOptions.HELP)
    @Nullable
    String first;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "SECTION",
            completionCandidates = SectionNames.class,
            description = "One of ${COMPLETION-CANDIDATES}. By default, an overview of them.")
    @Nullable
    String second;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "Show only the pools, variables and so on whose name holds this.")
    @Nullable
    String rowName;

    @Option(
            names = {"-w", "--watch"},
            description = "Show it again and again, until the job ends.")
    boolean watch;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            description = "The time between the frames of --watch. By default, 1s.")
    Duration interval = Duration.ofSeconds(1);

    @Option(names = "--count", paramLabel = "N", description = "End --watch after this many frames.")
    long count = Long.MAX_VALUE;

    @Mixin
    TargetOptions targets = new TargetOptions();

    @Override
    public Integer call() {
        if (count < 1 || interval.compareTo(SHORTEST_INTERVAL) < 0) {
            throw new FloeException("--count must be at least 1, and --interval at least 10ms");
        }
        boolean sectionFirst =
                second == null && first != null && Sections.named(first).isPresent() && !isJob(first);
        String sectionName = sectionFirst ? first : second;
        Optional<String> section =
                Optional.ofNullable(sectionName).map(name -> section(name).name());
        try (Target target = targets.open(sectionFirst ? null : first)) {
            if (target.job().isUnwatched())
                throw new FloeException(
                        target.name()
                                + " is not watched, so it has no queues or counters to show. Try 'floe why' or 'floe stacks', or start it with 'floe watch'.");
            if (watch) watch(target, section);
            else show(target, section);
            return target.job().gaps().stream().anyMatch(Gap::isWholeHost) ? PROBLEM_FOUND : FINE;
        }
    }

    // A job may be called "memory". With no other job, the word means the section all the same.
    private boolean isJob(String name) {
        if (targets.namesHosts() || TargetOptions.CURRENT.isBound()) return false;
        List<JobState> jobs = targets.jobs();
        return jobs.size() > 1 && jobs.stream().anyMatch(job -> job.name().equals(name));
    }

    private static Section<?> section(String name) {
        return Sections.named(name)
                .orElseThrow(() -> new FloeException("there is no section '" + name + "'. The sections are "
                        + String.join(", ", Sections.NAMES) + "."));
    }

    private void watch(Target target, Optional<String> section) {
        boolean redraws = !json && Terminal.canRedraw();
        for (long frame = 1; ; frame++) {
            if (redraws) out().print(Terminal.CLEAR_SCREEN);
            else if (!json && frame > 1) out().println();
            show(target, section);
            if (out().checkError() || frame == count || !target.isLive()) return;
            if (!target.job().isAlive() && target.job().gaps().stream().noneMatch(Gap::isWholeHost)) {
                err().println(Text.printable("Job " + target.job().name() + " has ended."));
                return;
            }
            try {
                Thread.sleep(interval);
            } catch (InterruptedException _) {
                return;
            }
            target.read();
        }
    }

    private void show(Target target, Optional<String> name) {
        if (name.map(Set.of("vars", "differences")::contains).orElse(true)) target.addVariables();
        List<Section<?>> sections = Sections.of(target.job()).stream()
                .<Section<?>>map(this::narrowed)
                .toList();
        Optional<Section<?>> section = name.flatMap(one -> Sections.named(one, sections));
        List<ProcessState> processes = target.processes();
        if (json) {
            Json.print(out(), section.isPresent() ? section.get().json(processes) : everything(target, sections));
        } else if (!processes.isEmpty()) {
            if (watch || section.isEmpty()) out().println(Style.BOLD.of(title(target)));
            section.ifPresentOrElse(one -> showSection(one, processes), () -> showOverview(processes, sections));
        }
        out().flush();
        Notes.gaps(target.job().gaps(), err());
        Notes.print(missingRows(processes, section), err());
        Notes.print(LibraryNotes.of(processes, name.orElse("")), err());
    }

    private Section<?> narrowed(Section<?> section) {
        return rowName == null ? section : section.named(rowName);
    }

    private Map<String, Object> everything(Target target, List<Section<?>> sections) {
        Map<String, Object> all = new LinkedHashMap<>();
        all.put("job", target.job().name());
        all.put("processes", PsCommand.COLUMNS.json(target.processes()));
        for (Section<?> section : sections) all.put(section.name(), section.json(target.processes()));
        return all;
    }

    private static String title(Target target) {
        Map<Phase, List<Integer>> ranks =
                new TreeMap<>(Grouping.by(target.processes().stream(), ProcessState::phase, ProcessState::rank));
        StringJoiner title = new StringJoiner(", ", Text.printable(target.name()) + ": ", "");
        ranks.forEach((phase, those) -> title.add(Text.ranks(those) + " " + phase.label()));
        return title.toString();
    }

    private void showSection(Section<?> section, List<ProcessState> processes) {
        Table table = section.table(processes);
        if (table.isEmpty())
            out().println("Nothing in " + section.name() + (rowName == null ? "." : " has such a name."));
        else table.print(out());
        if (!section.name().equals("errors")) return;
        for (ProcessState process : processes) {
            process.faults()
                    .forEach(fault -> out().println(
                                    "\n" + Text.printableLines(fault.report().stripTrailing())));
        }
    }

    private void showOverview(List<ProcessState> processes, List<Section<?>> sections) {
        String command = "floe inspect" + (first == null ? "" : " " + Shell.quote(first));
        for (Section<?> section : sections) section.printOverview(processes, command, out());
    }

    private static List<String> missingRows(List<ProcessState> processes, Optional<Section<?>> section) {
        List<String> notes = new ArrayList<>();
        for (ProcessState process : processes) {
            for (MissingRows missing : process.missingRows()) {
                // In a running process a half-written row is just one that is changing.
                boolean lasting = missing.leftOut() > 0 || process.phase() != Phase.RUNNING;
                if (lasting
                        && section.map(one -> one.table().equals(missing.table()))
                                .orElse(true)) {
                    notes.add("rank " + process.rank() + ": " + missing.describe());
                }
            }
        }
        return notes;
    }

    /** For completion. */
    static final class SectionNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Sections.NAMES.iterator();
        }
    }
}
