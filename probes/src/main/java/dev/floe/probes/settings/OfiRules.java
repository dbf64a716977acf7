package dev.floe.probes.settings;

import dev.floe.probes.library.Installation;
import dev.floe.probes.library.LibraryReport;
import dev.floe.probes.library.Parameter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Checks libfabric's parameters. */
final class OfiRules extends LibraryRules {
    private static final String PROVIDERS =
            "verbs efa cxi psm psm2 psm3 opx gni usnic ucx mlx lnx lpp bgq net shm sm2 tcp udp "
                    + "sockets ofi_rxm ofi_rxd ofi_mrail rxm rxd";

    OfiRules(Installation installation, LibraryReport report) {
        super(installation, report);
    }

    @Override
    List<Finding> checkUnlisted(Assignment assignment) {
        if (mentions(assignment.name())) return List.of();
        return List.of(absentPart(assignment, "FI_", PROVIDERS.toUpperCase(Locale.ROOT))
                .orElseGet(() -> assignment.unknown(nearest(assignment.name(), "FI_"))));
    }

    @Override
    List<Finding> checkValue(Assignment assignment, String value, Parameter variable) {
        if (variable.name().equals("FI_PROVIDER")) return providers(assignment, value);
        if (variable.type().equals("bool") && !value.matches("(?i)0|1|true|false|yes|no|on|off")) {
            return rejected(assignment, "Write 0, 1, true, false, yes, no, on or off.");
        }
        if (!variable.type().matches("int|size_t")) return List.of();
        CInteger number = CInteger.parse(value);
        boolean fine = number.isAsMeant() && number.rest().isBlank();
        return fine
                ? List.of()
                : misread(assignment, number.value().toString(), "Write a whole number, without a unit.");
    }

    private List<Finding> providers(Assignment assignment, String value) {
        Set<String> here = new TreeSet<>();
        report.providers()
                .forEach(provider -> here.addAll(List.of(provider.name().split(";"))));
        return items(value.toLowerCase(Locale.ROOT).replace(';', ',')).stream()
                .flatMap(name -> checkItem(assignment, "provider", name, here, List.of(PROVIDERS.split(" "))).stream())
                .toList();
    }
}
