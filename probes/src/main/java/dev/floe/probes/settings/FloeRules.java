package dev.floe.probes.settings;

import dev.floe.engine.variable.Names;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Resolved;
import dev.floe.engine.variable.Selection;
import dev.floe.engine.variable.Settings;
import dev.floe.engine.variable.Variable;
import dev.floe.probes.library.OwnCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks Floe's own settings with the registry that the engine uses. */
final class FloeRules implements Rules {
    private final Registry registry = OwnCatalog.registry();
    private final Map<String, List<String>> components = OwnCatalog.components();

    static boolean hasFrameworkOf(String name) {
        String framework = name.split("_", 2)[0];
        return OwnCatalog.registry().variables().stream()
                .anyMatch(variable -> variable.framework().equalsIgnoreCase(framework));
    }

    @Override
    public String variable(String name) {
        return registry.find(name).map(Resolved::name).orElse(name);
    }

    @Override
    public List<Finding> check(Assignment assignment) {
        Optional<Resolved> known = registry.find(assignment.name());
        if (known.isEmpty()) {
            List<String> names =
                    registry.variables().stream().map(Variable::name).toList();
            return List.of(assignment.unknown(Names.nearest(assignment.name(), names)));
        }
        Variable<?> variable = known.get().variable();
        List<Finding> findings = new ArrayList<>();
        String value = assignment.value();
        if (value == null) return findings;
        Registry trial = registry.with(Settings.NONE.withCommandLine(variable.name(), value));
        if (!trial.check().errors().isEmpty()) {
            findings.add(assignment.error(
                    Check.INVALID_VALUE, "Floe rejects this value. It must be " + variable.allowed() + "."));
        } else if (trial.get(variable.name()).value() instanceof Selection selection) {
            findings.addAll(checkComponents(assignment, variable.name(), selection));
        }
        return findings;
    }

    private List<Finding> checkComponents(Assignment assignment, String framework, Selection selection) {
        List<String> known = components.getOrDefault(framework, List.of());
        if (known.isEmpty()) return List.of();
        List<Finding> findings = new ArrayList<>();
        for (String name : selection.names()) {
            if (new Selection(true, known).allows(name)) continue;
            String suggestion = Names.suggestion(name, known);
            String message = "There is no " + framework + " component '" + name
                    + "', unless your program brings it. Floe has " + String.join(", ", known) + "." + suggestion;
            boolean harmless = !selection.isInclude() && suggestion.isEmpty();
            findings.add(
                    harmless ? assignment.note(Check.ABSENT, message) : assignment.error(Check.INVALID_VALUE, message));
        }
        return findings;
    }
}
