package dev.floe.probes.settings;

import java.util.List;
import java.util.Optional;

/** For a library that was not asked, for the given reason. Only a name that is surely misspelt can be told. */
record UninstalledRules(Product product, String reason) implements Rules {
    @Override
    public List<Finding> check(Assignment assignment) {
        KnownNames known = KnownNames.of(product);
        String name = assignment.name();
        boolean isKnown = known.has(variable(name))
                || OmpiNames.isFramework(product, name)
                || (product == Product.OMPI
                        && KnownNames.of(OmpiNames.owner(name)).has(name));
        if (isKnown || known.has(name)) return List.of();
        return known.misspelt(name, List.of())
                .or(() -> known.misspelt(variable(name), List.of()))
                .map(meant -> List.of(assignment.unknown(Optional.of(meant))))
                .orElse(List.of());
    }

    @Override
    public String variable(String name) {
        return product == Product.MPICH ? MpichRules.usualSpelling(name) : name;
    }
}
