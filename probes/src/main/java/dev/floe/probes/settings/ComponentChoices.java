package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import dev.floe.probes.settings.Finding.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rules for how Open MPI's choices of components fit each other. */
final class ComponentChoices {
    private static final String PML = "OMPI_MCA_pml";
    private static final String BTL = "OMPI_MCA_btl";
    private static final String MTL = "OMPI_MCA_mtl";
    private static final String COLL = "OMPI_MCA_coll";

    private ComponentChoices() {}

    static List<Finding> btlNeedsSelf(EffectiveSettings settings) {
        NameList btl = settings.list(BTL).orElse(NameList.ALL);
        boolean isMisspelt = !btl.isExclusion() && !OmpiNames.components("btl").containsAll(btl.names());
        if (btl.allows("self") || isMisspelt || !settings.allows(PML, "ob1")) return List.of();
        String message = (btl.isExclusion() ? "The ^ excludes the whole list, self included." : "The list lacks self.")
                + " Without self a rank cannot reach itself, and a job on the ob1 PML stops in MPI_Init.";
        Assignment list = settings.require(BTL);
        if (usesOnlyOb1(settings)) return List.of(list.error(Check.MISSING_COMPONENT, message));
        if (showsSignsOfAnotherPml(settings)) return List.of(list.note(Check.MISSING_COMPONENT, message));
        return List.of(
                list.finding(btl.isExclusion() ? Severity.WARNING : Severity.ERROR, Check.MISSING_COMPONENT, message));
    }

    private static boolean usesOnlyOb1(EffectiveSettings settings) {
        return settings.listIs(PML, pml -> pml.asksFor("ob1") && !pml.allows("ucx") && !pml.allows("cm"));
    }

    private static boolean showsSignsOfAnotherPml(EffectiveSettings settings) {
        return settings.listIs(PML, pml -> pml.asksFor("ucx") || pml.asksFor("cm"))
                || settings.listIs(MTL, mtl -> !mtl.isExclusion())
                || settings.launch.settings().stream()
                        .anyMatch(set -> set.name().matches("UCX_(TLS|NET_DEVICES)"));
    }

    static List<Finding> btlNeedsAPath(EffectiveSettings settings) {
        if (!usesOnlyOb1(settings)) return List.of();
        JobShape shape = settings.launch.shape();
        if (shape.hasSeveralRanks() && settings.isWithin(BTL, "self")) {
            return List.of(settings.require(BTL)
                    .error(Check.MISSING_COMPONENT, "With only self, no rank can reach another. Add vader or tcp."));
        }
        if (shape.spansHosts() && settings.isWithin(BTL, "self", "sm", "vader", "smcuda")) {
            return List.of(settings.require(BTL)
                    .warning(Check.NO_NETWORK, TransportChoices.ONE_HOST_ONLY + " Add tcp or another network."));
        }
        return List.of();
    }

    static List<Finding> tcpExcludesLoopback(EffectiveSettings settings) {
        if (!settings.allows(BTL, "tcp") || !settings.allows(PML, "ob1")) return List.of();
        Assignment excluded = settings.get("OMPI_MCA_btl_tcp_if_exclude").orElse(null);
        if (excluded == null || excluded.value() == null || excluded.value().matches("|(.*,)?(lo0?(,.*)?|127\\..*)"))
            return List.of();
        String message =
                "It replaces the default, which excludes loopback. If ranks on different hosts fail to connect, add lo.";
        return List.of(excluded.note(Check.LOOPBACK_ALLOWED, message));
    }

    static List<Finding> collNeedsTheBasics(EffectiveSettings settings) {
        String missing = Stream.of("basic", "libnbc")
                .filter(name -> settings.leavesOut(COLL, name))
                .collect(Collectors.joining(" and "));
        if (missing.isEmpty()) return List.of();
        String message = "It leaves out " + missing
                + ". Only basic and libnbc together have every collective, so MPI_Init fails.";
        return List.of(settings.require(COLL).error(Check.MISSING_COMPONENT, message));
    }

    static List<Finding> ucxPmlNeedsItsTransports(EffectiveSettings settings) {
        if (!settings.isWithin(PML, "ucx")) return List.of();
        Set<String> allowed = TransportChoices.allowedInUcx(settings).orElse(null);
        String[] names = {"OMPI_MCA_pml_ucx_tls", "OMPI_MCA_opal_common_ucx_tls"};
        String wanted = settings.value(names).orElse("any");
        if (allowed == null
                || wanted.equals("any")
                || settings.release(Product.OMPI).isBefore("4.1.1")
                || allowed.stream().anyMatch(NameList.parse(wanted)::allows)) return List.of();
        Assignment pml = settings.require(PML);
        Assignment subject = settings.get(names)
                .orElse(new Assignment(Product.OMPI, pml.prefix(), "pml_ucx_tls", wanted, pml.layer(), pml.place()));
        return List.of(subject.error(
                Check.RULED_OUT,
                "The job forces the ucx PML, which runs only if UCX has a transport that this "
                        + (settings.get(names).isPresent() ? "list" : "default") + " allows. "
                        + settings.require("UCX_TLS").cited() + " leaves it none. Set " + subject.written()
                        + "=any."));
    }

    static List<Finding> ofiMtlNeedsItsProvider(EffectiveSettings settings) {
        NameList providers = settings.list("FI_PROVIDER").orElse(NameList.ALL);
        if (providers.isExclusion() || !settings.isWithin(PML, "cm") || !settings.isWithin(MTL, "ofi"))
            return List.of();
        String[] include = {"OMPI_MCA_mtl_ofi_provider_include", "OMPI_MCA_opal_common_ofi_provider_include"};
        String[] exclude = {"OMPI_MCA_mtl_ofi_provider_exclude", "OMPI_MCA_opal_common_ofi_provider_exclude"};
        boolean includes = settings.get(include).isPresent();
        String text = settings.value(includes ? include : exclude).orElse("");
        // Open MPI matches layered names by rules that differ between its releases.
        if (text.isEmpty() || (text + providers.names()).contains(";")) return List.of();
        NameList accepted = NameList.parse((includes ? "" : "^") + text);
        if (providers.names().stream().anyMatch(name -> accepted.allows(name.toLowerCase(Locale.ROOT))))
            return List.of();
        return List.of(settings.require("FI_PROVIDER")
                .error(
                        Check.RULED_OUT,
                        "The job forces the ofi MTL, but mtl_ofi_provider_" + (includes ? "include=" : "exclude=")
                                + text + " leaves it none of these providers. Name one in mtl_ofi_provider_include."));
    }

    static List<Finding> mtlNeedsTheCmPml(EffectiveSettings settings) {
        if (!settings.listIs(MTL, mtl -> !mtl.isExclusion()) || !settings.leavesOut(PML, "cm")) return List.of();
        Assignment mtl = settings.require(MTL);
        Assignment pml = settings.require(PML);
        return List.of(mtl.finding(
                severityAgainst(mtl, pml),
                Check.RULED_OUT,
                "Only the cm PML uses an MTL, and " + pml.cited() + " leaves cm out, so this has no effect."));
    }

    static List<Finding> tunedOrEnabledButLeftOut(EffectiveSettings settings) {

        List<Finding> findings = new ArrayList<>();
        for (String name : List.of("hcoll_enable", "ucc_enable", "tuned_use_dynamic_rules")) {
            String component = OmpiNames.framework(name);
            if (!settings.leavesOut(COLL, component) || !settings.isOn(COLL + "_" + name)) continue;
            Assignment on = settings.require(COLL + "_" + name);
            Assignment list = settings.require(COLL);
            findings.add(on.finding(
                    severityAgainst(on, list),
                    Check.RULED_OUT,
                    "It has no effect, because " + list.cited() + " leaves out " + component + "."));
        }
        return findings;
    }

    /** A script that overrules what a site or a module has set means to do so. */
    private static Severity severityAgainst(Assignment overruled, Assignment other) {
        boolean isDefault = overruled.layer().compareTo(Layer.ENVIRONMENT) <= 0
                && overruled.layer().compareTo(other.layer()) < 0;
        return isDefault || overruled.layer() == Layer.SYSTEM_FILE ? Severity.NOTE : Severity.WARNING;
    }

    static List<Finding> unusedLayer(EffectiveSettings settings) {
        List<Finding> findings = new ArrayList<>();
        if (settings.leavesOut(PML, "ob1"))
            unused(settings, PML, findings, "OMPI_MCA_btl_tcp_if_include", "OMPI_MCA_btl_tcp_if_exclude");
        if (settings.isWithin(PML, "ob1", "cm")) unused(settings, PML, findings, "UCX_TLS");
        String netmod = "MPIR_CVAR_CH4_NETMOD";
        if (settings.isWithin(netmod, "ofi")) unused(settings, netmod, findings, "UCX_TLS");
        if (settings.isWithin(netmod, "ucx")) unused(settings, netmod, findings, "FI_PROVIDER");
        return findings;
    }

    private static void unused(EffectiveSettings settings, String choice, List<Finding> findings, String... variables) {
        String message =
                "With " + settings.require(choice).cited() + ", MPI's sends and receives do not use this setting.";
        settings.get(variables)
                .filter(set -> set.layer() != Layer.SYSTEM_FILE)
                .ifPresent(set -> findings.add(set.note(Check.UNUSED, message)));
    }
}
