package dev.floe.probes.library;

import static dev.floe.probes.library.CLibrary.LIBC;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.api.FloeException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads UCX's settings and transports through the functions that print them, whose text outlasts its structures. */
final class UcxReader {
    private static final int PRINT_CONFIG = 1;
    private static final int PRINT_DOC = 4;
    private static final int PRINT_HIDDEN = 8;
    private static final int COMMENT_DEFAULTS = 16;
    private static final long FEATURE_TAG = 1;
    private static final Pattern RESOURCE = Pattern.compile("(?m)resource \\d+ .* (\\S+)/(\\S+)$");

    private final CLibrary ucx;

    UcxReader(CLibrary ucx) {
        this.ucx = ucx;
    }

    LibraryReport read(List<String> trials) {
        // Loads the transport modules, each of which brings its own settings.
        ucx.call("uct_query_components", CLibrary.cell(), CLibrary.cell());
        Set<String> visible =
                listing(PRINT_CONFIG).lines().map(line -> line.split("=", 2)[0]).collect(Collectors.toSet());
        String documented = listing(PRINT_CONFIG | PRINT_DOC | PRINT_HIDDEN | COMMENT_DEFAULTS);
        List<Parameter> variables =
                UcxListing.parse(documented, visible::contains, System.getenv().keySet());
        String version = CLibrary.string(ucx.call("ucp_get_version_string"));
        List<LibraryReport.Provider> transports = transports();
        Map<String, String> readings = new HashMap<>();
        for (String trial : trials) attempt(trial, variables).ifPresent(reading -> readings.put(trial, reading));
        return LibraryReport.of(version, variables, transports, readings);
    }

    /** UCX leaves a whole table out of the listing when one of its values does not parse. */
    private Optional<String> attempt(String trial, List<Parameter> variables) {
        String[] parts = trial.split("=", 2);
        Set<String> affected = variables.stream()
                .filter(variable ->
                        variable.name().equals(parts[0]) || variable.synonyms().contains(parts[0]))
                .map(Parameter::name)
                .collect(Collectors.toSet());
        if (affected.isEmpty()) return Optional.empty();
        CLibrary.setEnvironment(parts[0], parts[1]);
        String listing = listing(PRINT_CONFIG | PRINT_HIDDEN);
        CLibrary.setEnvironment(parts[0], null);
        return listing.lines()
                .map(line -> line.split("=", 2))
                .filter(line -> line.length == 2 && affected.contains(line[0]))
                .map(line -> line[1])
                .findFirst();
    }

    private String listing(int flags) {
        long tables = ucx.address("ucs_config_global_list");
        return printed(stream -> ucx.call("ucs_config_parser_print_all_opts", stream, "UCX_", flags, tables));
    }

    private List<LibraryReport.Provider> transports() {
        long context;
        try {
            context = context(ucx, FEATURE_TAG);
        } catch (FloeException noTransport) {
            return List.of();
        }
        return RESOURCE.matcher(printed(stream -> ucx.call("ucp_context_print_info", context, stream)))
                .results()
                .map(resource -> new LibraryReport.Provider(resource.group(1), resource.group(2), ""))
                .toList();
    }

    static long context(CLibrary ucx, long features) {
        MemorySegment major = CLibrary.cell();
        MemorySegment minor = CLibrary.cell();
        ucx.call("ucp_get_version", major, minor, CLibrary.cell());
        MemorySegment parameters = Arena.global().allocate(512, 8);
        parameters.set(JAVA_LONG, 0, 1); // UCP_PARAM_FIELD_FEATURES
        parameters.set(JAVA_LONG, 8, features);
        return made(ucx, "ucp_init_version", major.get(JAVA_INT, 0), minor.get(JAVA_INT, 0), parameters, 0);
    }

    /** Calls a function whose last argument, which is left out here, receives what it makes. */
    static long made(CLibrary ucx, String function, Object... arguments) {
        MemorySegment result = CLibrary.cell();
        check(
                ucx,
                function,
                Stream.concat(Stream.of(arguments), Stream.of(result)).toArray());
        return result.get(JAVA_LONG, 0);
    }

    static void check(CLibrary ucx, String function, Object... arguments) {
        byte status = (byte) ucx.call(function, arguments);
        if (status != 0)
            throw new FloeException(function + ": " + CLibrary.string(ucx.call("ucs_status_string", status)));
    }

    static String printed(LongConsumer printer) {
        MemorySegment text = CLibrary.cell();
        long stream = LIBC.call("open_memstream", text, CLibrary.cell());
        printer.accept(stream);
        LIBC.call("fclose", stream);
        return CLibrary.string(text.get(JAVA_LONG, 0));
    }
}
