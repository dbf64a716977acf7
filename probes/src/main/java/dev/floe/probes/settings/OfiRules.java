package dev.floe.probes.settings;

import dev.floe.probes.library.Installation;
import dev.floe.probes.library.LibraryReport;
import dev.floe.probes.library.Parameter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Checks libfabric's parameters. */
final class OfiRules extends LibraryRules {
    private static final List<String> PROVIDERS = List.of(
            ("verbs efa efa-direct cxi psm psm2 psm3 opx gni usnic ucx mlx lnx lpp bgq net shm sm2 tcp udp sockets rstream "
                            + "netdir tofu ofi_rxm ofi_rxd ofi_mrail rxm rxd off_coll ofi_hook_perf ofi_hook_trace ofi_hook_profile "
                            + "ofi_hook_debug ofi_hook_noop ofi_hook_hmem ofi_hook_dmabuf_peer_mem ofi_hook_monitor")
                    .split(" "));

    OfiRules(Installation installation, LibraryReport report) {
        super(Product.OFI, installation, report);
    }

    @Override
    List<Finding> checkUnlisted(Assignment assignment) {
        if (mentions(assignment.name())) return List.of();
        // The variables of a utility provider have its full name, as in FI_OFI_RXM_.
        String full = assignment.name().replaceFirst("^FI_", "FI_OFI_");
        if (KnownNames.of(product).has(full)) return List.of(assignment.unknown(Optional.of(full)));
        return List.of(unlisted(assignment, assignment.name(), "FI_", false));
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
        return NameList.parse(value.toLowerCase(Locale.ROOT).replace(';', ',')).names().stream()
                // A provider is listed with its endpoints, and these have none of their own.
                .filter(name -> !(name.startsWith("ofi_hook") && PROVIDERS.contains(name)))
                .flatMap(name -> checkItem(assignment, "provider", name, here, PROVIDERS).stream())
                .toList();
    }
}
