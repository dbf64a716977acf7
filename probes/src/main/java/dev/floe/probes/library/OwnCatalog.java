package dev.floe.probes.library;

import dev.floe.engine.bootstrap.Bootstrap;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.collective.AlgorithmSelector;
import dev.floe.engine.component.ComponentStatus;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Resolved;
import dev.floe.engine.variable.Variable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Floe's own variables and components. */
public final class OwnCatalog {
    private OwnCatalog() {}

    /** The process's registry, with every variable declared. */
    public static Registry registry() {
        Catalog.declareVariables();
        return Registry.global();
    }

    /** The names of the components, by framework. */
    public static Map<String, List<String>> components() {
        List<String> transports = Stream.concat(
                        Catalog.transports().stream(),
                        ServiceLoader.load(TransportProvider.class).stream().map(ServiceLoader.Provider::get))
                .map(TransportProvider::name)
                .toList();
        Map<String, List<String>> names = new TreeMap<>(Map.of("transport", transports));
        names.put("collective", names(AlgorithmSelector.framework().statuses()));
        // A misspelt selection must not hide the names that it should have used.
        try (Handle _ = registry().override("bootstrap", "all")) {
            names.put("bootstrap", names(Bootstrap.components()));
        }
        return names;
    }

    private static List<String> names(List<ComponentStatus> components) {
        return components.stream().map(ComponentStatus::name).toList();
    }

    /** The variables by name, in the shape that those of the native libraries have. */
    public static List<Parameter> variables() {
        Map<String, List<String>> components = components();
        return registry().list().stream()
                .sorted(Comparator.comparing(Resolved::name))
                .map(resolved -> parameter(resolved, components))
                .toList();
    }

    private static Parameter parameter(Resolved resolved, Map<String, List<String>> components) {
        Variable<?> variable = resolved.variable();
        String component = components.getOrDefault(variable.framework(), List.of()).stream()
                .filter(name -> variable.name().startsWith(variable.framework() + "_" + name + "_"))
                .findFirst()
                .orElse("base");
        List<String> words = variable.allowedWords();
        return new Parameter(
                variable.name(),
                resolved.text(),
                resolved.origin(),
                variable.typeName(),
                variable.level(),
                variable.scope().label(),
                variable.framework(),
                component,
                variable.help(),
                IntStream.range(0, words.size())
                        .mapToObj(i -> new Parameter.Choice(i, words.get(i)))
                        .toList(),
                false,
                false,
                variable.synonyms(),
                null);
    }
}
