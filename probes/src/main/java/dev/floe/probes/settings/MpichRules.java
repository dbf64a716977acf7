package dev.floe.probes.settings;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.library.Parameter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks MPICH's control variables. MPI_T calls booleans and enumerations plain integers, so MPICH tries the values. */
final class MpichRules extends LibraryRules {
    private static final String PREFIX = "MPIR_CVAR_";

    private final LibraryProbe probe;
    private final Map<Map<String, String>, Boolean> accepted = new HashMap<>();
    private final Map<String, String> together = new HashMap<>();

    MpichRules(LibraryProbe probe, List<Assignment> assignments) {
        super(Product.MPICH, probe.installation(), probe.read());
        this.probe = probe;
        for (Assignment assignment : assignments) {
            if (assignment.value() != null && byName.containsKey(listedName(assignment.name()))) {
                together.put(listedName(assignment.name()), assignment.value());
            }
        }
    }

    static String usualSpelling(String name) {
        return name.replaceFirst("^(MPICH_|MPIR_PARAM_)", PREFIX);
    }

    @Override
    String listedName(String name) {
        return usualSpelling(name);
    }

    @Override
    public int strength(String name) {
        return -Library.MPICH.environmentPrefixes().indexOf(spelling(name));
    }

    private static String spelling(String name) {
        return Library.MPICH.environmentPrefixes().stream()
                .filter(name::startsWith)
                .findFirst()
                .orElse(PREFIX);
    }

    @Override
    List<Finding> checkUnlisted(Assignment assignment) {
        String name = assignment.name();
        if (mentions(name)) return List.of();
        KnownNames known = KnownNames.of(product);
        if (known.has(name) || known.has(listedName(name))) return List.of(absent(assignment));
        Optional<String> meant =
                known.misspelt(listedName(name), byName.keySet()).map(other -> other.replace(PREFIX, spelling(name)));
        if (meant.isPresent()) return List.of(assignment.unknown(meant));
        // Vendors' MPIs, such as Cray's, have many MPICH_ variables of their own.
        return List.of(unlisted(assignment, name.startsWith("MPICH_") ? name : listedName(name), PREFIX, false));
    }

    @Override
    List<Finding> checkValue(Assignment assignment, String value, Parameter variable) {
        // One trial clears them all in the usual case, where nothing is wrong.
        boolean triedTogether = value.equals(together.get(variable.name())) && accepts(together);
        if (triedTogether || accepts(Map.of(variable.name(), value))) return List.of();
        return rejected(assignment, "'floe info --of mpich -f -F " + variable.name() + "' says what it takes.");
    }

    private boolean accepts(Map<String, String> settings) {
        return accepted.computeIfAbsent(settings, _ -> {
            try {
                probe.with(settings).read();
                return true;
            } catch (FloeException failedToStart) {
                return false;
            }
        });
    }
}
