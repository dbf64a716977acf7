package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import dev.floe.probes.settings.Finding.Severity;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Rules for whether the transports that UCX and libfabric are left with can carry the job. */
final class TransportChoices {
    static final String ONE_HOST_ONLY = "The job runs on several hosts, and nothing in this list reaches another host.";

    private static final String TLS = "UCX_TLS";
    private static final List<String> ASK_FOR_GPU_BUFFERS = List.of(
            "OMPI_MCA_opal_cuda_support",
            "OMPI_MCA_mpi_cuda_support",
            "MPICH_GPU_SUPPORT_ENABLED",
            "MPIR_CVAR_ENABLE_GPU",
            "UCX_IB_GPU_DIRECT_RDMA");

    /** A transport that is of no use without one of some others. */
    record Need(String transport, String oneOf, String reason) {}

    static final List<Need> NEEDS = List.of(
            new Need("cuda_ipc", "cuda_copy", "to recognise and stage GPU memory"),
            new Need("gdr_copy", "cuda_copy", "to recognise and stage GPU memory"),
            new Need("rocm_ipc", "rocm_copy", "to recognise and stage GPU memory"),
            new Need("rc_verbs", "ud rc rc_v ib ud_v ud_verbs ud_x ud_mlx5 rc_x dc dc_x dc_mlx5 tcp", "to connect"),
            new Need("rc_mlx5", "ud rc rc_v ib ud_v ud_verbs ud_x ud_mlx5 rc_x dc dc_x dc_mlx5 tcp", "to connect"));

    private TransportChoices() {}

    /** Empty if {@code UCX_TLS} is not set, or not known. */
    static Optional<Set<String>> allowedInUcx(EffectiveSettings settings) {
        return settings.list(TLS).filter(list -> !list.equals(NameList.ALL)).flatMap(UcxTransports::allowed);
    }

    /** As {@link #allowedInUcx}, but also empty if the MPI is told to send its messages some other way. */
    private static Optional<Set<String>> carrying(EffectiveSettings settings) {
        boolean bypassed = !settings.listIs("OMPI_MCA_pml", pml -> pml.allows("ucx") || isSitesDefault(settings))
                || settings.isWithin("MPIR_CVAR_CH4_NETMOD", "ofi");
        return bypassed ? Optional.empty() : allowedInUcx(settings);
    }

    // A system file speaks for Open MPI only, and the job may use UCX through something else.
    private static boolean isSitesDefault(EffectiveSettings settings) {
        return settings.get("OMPI_MCA_pml")
                .filter(set -> set.layer() == Layer.SYSTEM_FILE)
                .isPresent();
    }

    static List<Finding> ucx(EffectiveSettings settings) {
        Set<String> allowed = carrying(settings).orElse(null);
        if (allowed == null) return List.of();
        Assignment tls = settings.require(TLS);
        // What else a list lacks may follow from a missing companion, such as half of what a GPU needs.
        List<Finding> missing = companions(settings, tls, allowed);
        if (!missing.isEmpty()) return missing;
        return Stream.concat(gpuMemory(settings, tls, allowed).stream(), network(settings, tls, allowed).stream())
                .toList();
    }

    private static List<Finding> companions(EffectiveSettings settings, Assignment tls, Set<String> allowed) {
        List<String> named =
                settings.list(TLS).filter(list -> !list.isExclusion()).map(NameList::names).orElse(List.of()).stream()
                        .map(UcxTransports::plainName)
                        .toList();
        boolean reachesOthers = hasNetwork(allowed) || !Collections.disjoint(allowed, UcxTransports.members("mm"));
        if (!reachesOthers && (settings.launch.shape().hasSeveralRanks() || !allowed.contains("self"))) {
            return List.of(tls.finding(
                    settings.launch.shape().hasSeveralRanks() ? Severity.ERROR : Severity.WARNING,
                    Check.MISSING_TRANSPORT,
                    "None of these transports can send a message to another process. Add sm, tcp or rc."));
        }
        return NEEDS.stream()
                .filter(need -> named.contains(need.transport()))
                .filter(need -> Stream.of(need.oneOf().split(" "))
                        .noneMatch(other -> named.contains(other) || allowed.contains(other)))
                .limit(1)
                .map(need -> tls.warning(
                        Check.MISSING_TRANSPORT,
                        need.transport() + " needs " + need.oneOf().split(" ", 2)[0] + " " + need.reason()
                                + ". Add it to the list."))
                .toList();
    }

    private static List<Finding> gpuMemory(EffectiveSettings settings, Assignment tls, Set<String> allowed) {
        Optional<Assignment> asking = ASK_FOR_GPU_BUFFERS.stream()
                .filter(settings::isOn)
                .flatMap(variable -> settings.get(variable).stream())
                .findFirst();
        boolean isCuda = asking.filter(set -> set.name().contains("cuda")).isPresent();
        boolean excludes = settings.listIs(TLS, NameList::isExclusion);
        if (allowed.contains("cuda_copy")
                || (!(isCuda && excludes)
                        && allowed.stream().anyMatch(name -> name.matches("(rocm|ze)_copy|gaudi_gdr"))))
            return List.of();
        JobShape shape = settings.launch.shape();
        String cure = "UCX takes GPU buffers for host memory unless the list allows cuda, rocm or ze.";
        if (asking.isPresent())
            return List.of(tls.warning(
                    Check.NO_GPU_TRANSPORT, "The job has " + asking.get().cited() + ", but " + cure));
        if (shape.passesGpuBuffers())
            return List.of(tls.warning(Check.NO_GPU_TRANSPORT, "The program is told to send GPU buffers, but " + cure));
        if (!shape.asksForGpus()) return List.of();
        return List.of(tls.note(
                Check.NO_GPU_TRANSPORT, "The job asks for GPUs. If it passes their buffers to MPI, mind that " + cure));
    }

    private static List<Finding> network(EffectiveSettings settings, Assignment tls, Set<String> allowed) {
        if (!hasNetwork(allowed)) {
            return settings.launch.shape().spansHosts()
                    ? List.of(tls.warning(Check.NO_NETWORK, ONE_HOST_ONLY + " Add rc, dc or tcp."))
                    : List.of();
        }
        Assignment devices = settings.get("UCX_NET_DEVICES").orElse(null);
        NameList named = settings.list("UCX_NET_DEVICES").orElse(NameList.ALL);
        if (devices == null || named.isExclusion()) return List.of();
        // What this host's environment names need not be what the job's hosts have.
        if (devices.layer() == Layer.ENVIRONMENT && tls.layer() != Layer.ENVIRONMENT) return List.of();
        String problem;
        if (!allowed.contains("tcp") && allMatch(named, "(eth|en[opsx]|ib[ps]?|bond|em|hsn)\\d[\\w.]*")) {
            problem = "These are IP interfaces, which only tcp uses, and " + tls.cited()
                    + " leaves tcp out. RDMA devices have names such as mlx5_0:1.";
        } else if (Collections.disjoint(allowed, UcxTransports.RDMA) && allMatch(named, "mlx[45]_\\w+(:\\d+)?")) {
            problem = "These are RDMA devices, and " + tls.cited()
                    + " has no RDMA transport. TCP needs an IP interface, such as ib0 or eth0.";
        } else {
            return List.of();
        }
        return List.of(devices.warning(Check.NO_NETWORK, problem));
    }

    private static boolean allMatch(NameList list, String pattern) {
        return list.names().stream().allMatch(name -> name.matches(pattern));
    }

    private static boolean hasNetwork(Set<String> allowed) {
        return allowed.contains("tcp")
                || allowed.contains("ugni_smsg")
                || !Collections.disjoint(allowed, UcxTransports.RDMA);
    }

    static List<Finding> providers(EffectiveSettings settings) {
        Assignment provider = settings.get("FI_PROVIDER").orElse(null);
        NameList list = settings.list("FI_PROVIDER").orElse(NameList.ALL);
        if (provider == null || list.isExclusion()) return List.of();
        if (allMatch(list, "(?i)ofi_(rxm|rxd|mrail|hook_\\w+)")) {
            return List.of(
                    provider.error(
                            Check.MISSING_TRANSPORT,
                            "These providers only work on top of another, and the list allows none. Write 'verbs;ofi_rxm' or tcp, for example."));
        }
        boolean carries = settings.listIs("OMPI_MCA_pml", pml -> pml.isWithin("cm") || pml.equals(NameList.ALL))
                && !settings.isWithin("MPIR_CVAR_CH4_NETMOD", "ucx");
        return carries && list.isWithin("shm", "sm2") && settings.launch.shape().spansHosts()
                ? List.of(provider.warning(Check.NO_NETWORK, ONE_HOST_ONLY + " Choose a network's provider."))
                : List.of();
    }
}
