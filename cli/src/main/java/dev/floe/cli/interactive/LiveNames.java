package dev.floe.cli.interactive;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.library.OwnCatalog;
import dev.floe.probes.library.Parameter;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.VariableState;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.StateSource;
import dev.floe.probes.process.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine;

/** The names that completion takes from running jobs, snapshots and installed libraries. */
final class LiveNames {
    private final TargetOptions options;
    private final Supplier<String> currentTarget;
    private final Map<String, List<Parameter>> libraries = new HashMap<>();

    LiveNames(TargetOptions options, Supplier<String> currentTarget) {
        this.options = options;
        this.currentTarget = currentTarget;
    }

    /** The same, in the folder that a line names. */
    LiveNames in(String folder) {
        return new LiveNames(CommandLine.populateCommand(new TargetOptions(), "--state-dir=" + folder), currentTarget);
    }

    /** Jobs; their ranks after a colon; pids after a digit. */
    List<Suggestion> targets(String typed) {
        if (typed.contains(":")) {
            String job = typed.substring(0, typed.lastIndexOf(':'));
            return ranks(job).stream().map(rank -> rank.after(job + ":")).toList();
        }
        List<Suggestion> found = new ArrayList<>();
        try (StateSource source = options.source()) {
            for (JobState job : source.read(Detail.ACTIVITY, "").jobs()) {
                found.add(new Suggestion(job.name(), Text.count(job.size(), "rank") + (job.isAlive() ? "" : ", dead")));
                if (!typed.matches("\\d+")) continue;
                for (ProcessState process : job.processes()) {
                    found.add(new Suggestion(Long.toString(process.pid()), job.name() + ":" + process.rank()));
                }
            }
        }
        return found;
    }

    List<Suggestion> ranks(String target) {
        return read(target, found -> found.job().processes()).stream()
                .map(process -> new Suggestion(
                        Integer.toString(process.rank()), process.phase().label()))
                .toList();
    }

    /** The names of the rows in a section of {@code inspect}. */
    List<Suggestion> rows(String target, String section) {
        return read(target, section.equals("vars") ? LiveNames::withVariables : Target::processes).stream()
                .flatMap(process -> switch (section) {
                    case "vars" -> process.variables().stream().map(row -> new Suggestion(row.name(), row.help()));
                    case "caches" -> process.caches().stream().map(row -> Suggestion.of(row.name()));
                    case "counters" -> process.counters().stream().map(row -> new Suggestion(row.name(), row.help()));
                    case "memory" -> process.memory().stream().map(row -> Suggestion.of(row.name()));
                    case "components" -> process.components().stream().map(row -> Suggestion.of(row.name()));
                    default -> process.pools().stream().map(row -> new Suggestion(row.name(), row.owner()));
                })
                .toList();
    }

    /** The variables that {@code set} can change, a program's own among them. */
    List<Suggestion> writableVariables(String target) {
        return read(target, LiveNames::withVariables).stream()
                .limit(1)
                .flatMap(process -> process.variables().stream())
                .filter(VariableState::isWritable)
                .map(variable -> new Suggestion(variable.name(), "now " + variable.value()))
                .toList();
    }

    /** The values of one of Floe's variables. In a list, the next one follows what was typed. */
    List<Suggestion> values(String variable, String typed) {
        String start = typed.replaceFirst("[^,^]*$", "");
        return OwnCatalog.variables().stream()
                .filter(known -> known.name().equals(variable))
                .flatMap(known -> words(known).stream())
                .filter(word -> !List.of(start.split("[,^]")).contains(word))
                .map(word -> Suggestion.of(start + word))
                .toList();
    }

    private static List<String> words(Parameter variable) {
        if (!variable.choices().isEmpty()) {
            return variable.choices().stream().map(Parameter.Choice::name).toList();
        }
        List<String> components = OwnCatalog.components().get(variable.name());
        return components != null ? components : List.of(variable.value());
    }

    /** The variables of the library with this id, or Floe's own. */
    List<Parameter> catalog(String id, String prefix) {
        Path place = prefix.isEmpty() ? null : Path.of(prefix);
        for (Library library : Library.values()) {
            if (library.id().equalsIgnoreCase(id))
                return libraries.computeIfAbsent(id + prefix, _ -> LibraryProbe.variables(library, place));
        }
        // PRRTE's and PMIx's are not offered.
        if (!id.isEmpty()) return List.of();
        return OwnCatalog.variables();
    }

    private static List<ProcessState> withVariables(Target target) {
        target.addVariables();
        return target.processes();
    }

    private List<ProcessState> read(String target, Function<Target, List<ProcessState>> part) {
        try (Target found = options.open(target.isEmpty() ? currentTarget.get() : target)) {
            return part.apply(found);
        } catch (FloeException noSuchTarget) {
            return List.of();
        }
    }
}
