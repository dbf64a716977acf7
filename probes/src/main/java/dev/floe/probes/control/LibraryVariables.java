package dev.floe.probes.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.VariableSchema;
import dev.floe.engine.schema.Writer;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.McaListing;
import dev.floe.probes.library.Parameter;
import dev.floe.probes.library.UcxListing;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.NativeSettings;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import dev.floe.probes.os.Parallel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the watched ranks of this host for the variables of their libraries, which no state file has room for. */
public final class LibraryVariables {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final String UCX_LISTING = "ucx:";
    private static final Pattern SECRET = Pattern.compile("precondition_transports|AUTH_KEY|_UUID");

    private LibraryVariables() {}

    /** A rank that does not answer stays as it is. With an empty id, every job is asked. */
    public static Capture addTo(Capture capture, String jobId) {
        if (capture.readings().stream().noneMatch(reading -> isToAsk(new ProcessState(reading), jobId))) return capture;
        // The ranks of a host share nearly all rows.
        Map<RowImage, RowImage> known = new ConcurrentHashMap<>();
        return new Capture(
                Parallel.map(capture.readings(), Runtime.getRuntime().availableProcessors() * 2, reading -> {
                    ProcessState process = new ProcessState(reading);
                    return isToAsk(process, jobId) ? withVariables(process, known) : reading;
                }),
                capture.gaps());
    }

    // A frozen rank may have damaged its heap, so no code of its libraries is run.
    private static boolean isToAsk(ProcessState process, String jobId) {
        return process.writer() == Writer.MONITOR
                && (jobId.isEmpty() || process.jobId().equals(jobId))
                && !process.reading().isRemote()
                && !process.listsVariables()
                && process.phase() == Phase.RUNNING
                && process.stage().equals("joined");
    }

    private static Reading withVariables(ProcessState process, Map<RowImage, RowImage> known) {
        try {
            List<RowImage> rows = rows(
                            ask(process, PATIENCE),
                            NativeSettings.of(process.reading().image()))
                    .stream()
                    .map(row -> known.computeIfAbsent(row, _ -> row))
                    .toList();
            return process.reading().withTable(VariableSchema.TABLE, rows);
        } catch (FloeException _) {
            return process.reading();
        }
    }

    static List<Parameter> ask(ProcessState process, Duration timeout) {
        List<String> reply = Control.callMonitor(process, timeout, "variables");
        List<Parameter> variables = new ArrayList<>(McaListing.parse(reply));
        Set<String> environment = NativeSettings.of(process.reading().image()).keySet();
        for (String word : reply) {
            if (word.startsWith(UCX_LISTING))
                variables.addAll(UcxListing.parse(word.substring(UCX_LISTING.length()), _ -> true, environment));
        }
        variables.removeIf(variable -> SECRET.matcher(variable.name()).find());
        return variables;
    }

    private static List<RowImage> rows(List<Parameter> variables, Map<String, RowImage> settings) {
        Map<String, RowImage> rows = new TreeMap<>();
        Set<String> taken = new HashSet<>();
        for (Parameter variable : variables) {
            spellings(variable).forEach(taken::add);
            if (variable.synonymOf() != null) continue;
            Optional<RowImage> setting = spellings(variable)
                    .flatMap(name -> Stream.ofNullable(settings.get(name)))
                    .findFirst();
            rows.put(variable.name(), row(variable, setting));
        }
        settings.forEach((name, row) -> {
            String origin = row.text(VariableSchema.SOURCE) + " (no library in use lists it)";
            if (!taken.contains(name)) rows.put(name, row.with(VariableSchema.ORIGIN, origin));
        });
        return List.copyOf(rows.values());
    }

    private static Stream<String> spellings(Parameter variable) {
        String name = variable.name();
        if (!variable.framework().equals("mpich")) return Stream.concat(Stream.of(name), variable.synonyms().stream());
        return Library.MPICH.environmentPrefixes().stream().map(prefix -> name.replaceFirst("^MPIR_CVAR_", prefix));
    }

    private static RowImage row(Parameter variable, Optional<RowImage> setting) {
        String recorded = setting.map(row -> row.text(VariableSchema.SOURCE)).orElse(NativeSettings.DEFAULT);
        String origin = origin(variable, recorded);
        // UCX lists what it would read now, and MPICH only the default of a string.
        boolean listsOtherValue = recorded.equals("api")
                || (variable.framework().equals("mpich") && variable.type().equals("string"));
        String value = setting.filter(_ -> listsOtherValue)
                .map(row -> row.text(VariableSchema.VALUE))
                .orElse(variable.value());
        boolean writable = variable.scope().equals(McaListing.WRITABLE);
        return RowImage.EMPTY
                .with(VariableSchema.NAME, variable.name())
                .with(VariableSchema.VALUE, value)
                .with(VariableSchema.SOURCE, origin.replaceFirst("(?s) \\(.*", ""))
                .with(VariableSchema.ORIGIN, origin)
                .with(VariableSchema.TYPE, variable.type())
                .with(VariableSchema.SCOPE, writable ? "live" : NativeSettings.READ_ONLY)
                .with(VariableSchema.ALLOWED, allowed(variable))
                .with(VariableSchema.HELP, variable.help())
                .with(VariableSchema.LEVEL, variable.level());
    }

    private static String origin(Parameter variable, String recorded) {
        String own = variable.source();
        if (recorded.equals("set") || recorded.equals("api")) return recorded;
        String written = Library.MPICH.reads(variable.name()) ? variable.name() : "OMPI_MCA_" + variable.name();
        if (Library.isSetByLaunchers(written) && !own.equals(NativeSettings.DEFAULT) && !own.startsWith("file"))
            return NativeSettings.LAUNCHER;
        if (own.isEmpty()) return recorded;
        return own.equals("set") || own.startsWith("API") ? "api" : own;
    }

    static String allowed(Parameter variable) {
        return variable.choices().isEmpty()
                ? variable.type()
                : variable.choices().stream().map(Parameter.Choice::name).collect(Collectors.joining(", "));
    }
}
