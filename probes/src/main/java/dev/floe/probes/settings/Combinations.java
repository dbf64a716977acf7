package dev.floe.probes.settings;

import java.util.List;
import java.util.function.Function;

/** The rules across settings. Each speaks only when every value that it needs is known. */
final class Combinations {
    private static final List<Function<EffectiveSettings, List<Finding>>> RULES = List.of(
            Conflicts::repeatedOption,
            Conflicts::exclusivePairs,
            Conflicts::twoWaysToExport,
            DroppedNames::variables,
            DroppedNames::components,
            Switches::check,
            ComponentChoices::btlNeedsSelf,
            ComponentChoices::btlNeedsAPath,
            ComponentChoices::tcpExcludesLoopback,
            ComponentChoices::collNeedsTheBasics,
            ComponentChoices::ucxPmlNeedsItsTransports,
            ComponentChoices::ofiMtlNeedsItsProvider,
            ComponentChoices::mtlNeedsTheCmPml,
            ComponentChoices::tunedOrEnabledButLeftOut,
            ComponentChoices::unusedLayer,
            TransportChoices::ucx,
            TransportChoices::providers);

    private Combinations() {}

    static List<Finding> check(EffectiveSettings settings) {
        List<Finding> findings =
                RULES.stream().flatMap(rule -> rule.apply(settings).stream()).toList();
        if (!settings.launch.isPartlyKnown()) return findings;
        return findings.stream()
                .map(finding -> finding.severity() == Finding.Severity.NOTE || isBeyondRepair(finding)
                        ? finding
                        : finding.asNote("Floe cannot tell all that this command will do, so this may not matter."))
                .toList();
    }

    private static boolean isBeyondRepair(Finding finding) {
        return finding.is(Check.DROPPED) || finding.is(Check.DEPRECATED) || finding.is(Check.EXCLUSIVE);
    }
}
