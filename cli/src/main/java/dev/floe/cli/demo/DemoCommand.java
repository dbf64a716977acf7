package dev.floe.cli.demo;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.cli.kit.Terminal;
import dev.floe.cli.launch.JobPlan;
import dev.floe.cli.launch.Program;
import dev.floe.cli.launch.SetupOptions;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.Verdict;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe demo}. */
@Command(name = "demo", description = "Run an example job and look inside it, or see Floe diagnose a classic mistake.")
public final class DemoCommand extends FloeCommand {
    private static final Set<Integer> ENDED_ON_REQUEST = Set.of(129, 130, 143);

    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "A demo from --list. Without one, a correct job runs.")
    @Nullable
    String name;

    @Option(names = "--list", description = "Describe the demos.")
    boolean list;

    @Option(
            names = "--plain",
            description = "Print the correct job's state as text, rather than open 'floe top' on a terminal.")
    boolean plain;

    @Mixin
    SetupOptions options = new SetupOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (list) return list();
        if (name != null) return run(Demo.named(name));
        Tour tour = new Tour(commands(), options, out(), err());
        boolean screen = !plain && Terminal.isInput() && Terminal.canRedraw();
        return screen ? tour.onScreen() : tour.inText();
    }

    private int list() {
        Table table = new Table("DEMO", "WHAT GOES WRONG");
        for (Demo demo : Demo.values()) table.row(demo.label(), demo.mistake);
        table.print(out());
        return FINE;
    }

    private int run(Demo demo) throws IOException, InterruptedException {
        if (demo.course == Demo.Course.HANGS_IN_MPI) {
            if (!options.settings().isEmpty() || options.record != null)
                throw new FloeException(
                        demo.label() + " runs on MPI, so the engine's options do not apply. Leave them out.");
            return new MpiHang(commands(), demo, out(), err()).run();
        }
        JobPlan plan = new JobPlan(Program.ofOwnClass(demo.program, List.of()), demo.ranks);
        demo.settings().forEach(plan::set);
        options.applyTo(plan);
        introduce(demo);
        return switch (demo.course) {
            case FAILS -> awaitFailure(demo, plan);
            case HANGS, HANGS_IN_MPI -> diagnoseHang(demo, plan);
            case STALLS -> reportStall(demo, plan.jvmOptions(GcStall.JVM_OPTIONS));
        };
    }

    private Stage start(Demo demo, JobPlan plan) throws IOException {
        return new Stage(commands(), demo.label(), plan, out(), err());
    }

    private int runToEnd(Demo demo, JobPlan plan) throws IOException {
        try (Stage stage = start(demo, plan)) {
            return stage.await();
        }
    }

    private void introduce(Demo demo) {
        out().println(Style.BOLD.of(demo.mistake));
        StringJoiner settings = new StringJoiner(", ", " with ", "").setEmptyValue("");
        Map<String, String> chosen = demo.settings();
        chosen.putAll(options.settings());
        chosen.forEach((variable, value) -> settings.add(variable + "=" + value));
        out().println(Text.printable("Running " + demo.program.getSimpleName() + ".java on "
                + Text.count(demo.ranks, "rank") + settings + "."));
    }

    private int awaitFailure(Demo demo, JobPlan plan) throws IOException {
        out().println();
        int status = conclude(runToEnd(demo, plan));
        if (status != PROBLEM_FOUND) return status;
        out().println("\n" + Style.ACCENT.of("Next:") + " 'floe inspect " + demo.label()
                + " errors' reads this from the dead job, and 'floe clean' removes it.");
        if (options.onError == null) out().println("      With --on-error freeze, the rank waits for 'floe attach'.");
        return PROBLEM_FOUND;
    }

    private int diagnoseHang(Demo demo, JobPlan plan) throws IOException {
        try (Stage stage = start(demo, plan)) {
            if (!stage.reaches(job -> Diagnosis.of(job).verdict() == Verdict.DEADLOCK)) return conclude(stage.await());
            stage.show("why", "");
            if (options.onError == null) return PROBLEM_FOUND;
            // A hang is no fault until a wait has a limit. Set at the start, the limit could strike in a slow join.
            stage.show("set", ":0", "fault_on_wait", "1ms");
            return stage.reaches(DemoCommand::waitsAgainAfterFault) ? PROBLEM_FOUND : conclude(stage.await());
        }
    }

    private int reportStall(Demo demo, JobPlan plan) throws IOException {
        Path folder = options.record != null ? options.record : Files.createTempDirectory("floe-demo-");
        int status = runToEnd(demo, plan.record(folder));
        if (status != FINE) return status;
        String[] report = {"report", folder.toString(), "--top=3"};
        Stage.announce(out(), report);
        status = commands().execute(out(), err(), report);
        out().println("\n" + Style.ACCENT.of("Next:") + " The recordings stay in " + Text.printable(folder.toString())
                + ", for 'floe trace' and 'floe report --html'.");
        return status;
    }

    /** The demo's status, given that of a job which makes a mistake. */
    private int conclude(int status) {
        if (status == FINE) out().println("The job ended well: under these settings the mistake goes unnoticed.");
        return status == FINE || status == BAD_INPUT || ENDED_ON_REQUEST.contains(status) ? status : PROBLEM_FOUND;
    }

    private static boolean waitsAgainAfterFault(JobState job) {
        ProcessState first = job.processes().getFirst();
        return first.faults().stream()
                .anyMatch(fault -> first.waits().stream().anyMatch(wait -> wait.checkedAt() > fault.at()));
    }

    /** For completion. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Demo.labels().iterator();
        }
    }
}
