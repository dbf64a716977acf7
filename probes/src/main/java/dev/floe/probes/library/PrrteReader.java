package dev.floe.probes.library;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Has PRRTE and PMIx register their variables, which they keep in one registry. No server is started. */
final class PrrteReader {
    private static final int PROCESS_IS_MASTER = 4;
    private static final int REGISTER_ALL = 1;

    private final CLibrary prrte;

    PrrteReader(CLibrary prrte) {
        this.prrte = prrte;
    }

    PrrteReport read() {
        CLibrary.at(prrte.address("prte_tool_basename"))
                .set(JAVA_LONG, 0, Arena.global().allocateFrom("prte_info").address());
        prrte.require("prte_init_util", PROCESS_IS_MASTER);
        prrte.require("prte_register_params");
        // Despite its name, this is PRRTE's.
        prrte.call("pmix_server_register_params");
        registerFrameworks("prte_frameworks");
        int endOfPrrte = prrte.callInt("pmix_mca_base_var_get_count");
        registerFrameworks("pmix_frameworks");

        // The registry does not say whose a variable is. PRRTE starts PMIx before it registers its own first one.
        List<Parameter> early = variables(0, endOfPrrte);
        int startOfPrrte = (int) early.stream()
                .takeWhile(variable -> !variable.name().startsWith("prte"))
                .count();
        List<Parameter> pmix = new ArrayList<>(early.subList(0, startOfPrrte));
        pmix.addAll(variables(endOfPrrte, prrte.callInt("pmix_mca_base_var_get_count")));
        return new PrrteReport(
                report(prrte.address("prte_version_string"), early.subList(startOfPrrte, early.size())),
                report(prrte.call("PMIx_Get_version"), pmix));
    }

    private void registerFrameworks(String list) {
        for (long at = prrte.address(list); CLibrary.pointer(at, 0) != 0; at += Long.BYTES)
            prrte.call("pmix_mca_base_framework_register", CLibrary.pointer(at, 0), REGISTER_ALL);
    }

    private List<Parameter> variables(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(index -> McaDetails.dump(prrte, "pmix_mca_base_var_dump", index))
                .flatMap(Optional::stream)
                .toList();
    }

    /** PRRTE copies its parameter files into the environment, and then takes the environment for the source. */
    private static List<Parameter> withTrueSources(List<Parameter> variables) {
        return variables.stream()
                .map(variable -> variable.source().equals("environment") && !isSetByUser(variable, variables)
                        ? variable.withSource("file")
                        : variable)
                .toList();
    }

    private static boolean isSetByUser(Parameter variable, List<Parameter> all) {
        String original = Objects.requireNonNullElse(variable.synonymOf(), variable.name());
        return all.stream()
                .filter(other -> other.name().equals(original) || original.equals(other.synonymOf()))
                .anyMatch(other -> System.getenv(PrrteReport.PRRTE_PREFIX + other.name()) != null
                        || System.getenv(PrrteReport.PMIX_PREFIX + other.name()) != null);
    }

    private static LibraryReport report(long versionText, List<Parameter> variables) {
        String version = CLibrary.versionIn(CLibrary.string(versionText));
        return LibraryReport.of(version, withTrueSources(variables), List.of(), Map.of());
    }
}
