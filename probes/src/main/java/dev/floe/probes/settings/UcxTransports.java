package dev.floe.probes.settings;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** UCX's transports, and which of them a value of {@code UCX_TLS} allows. */
final class UcxTransports {
    static final Set<String> RDMA =
            Set.of("rc_verbs", "rc_mlx5", "rc_gda", "ud_verbs", "ud_mlx5", "dc_mlx5", "gga_mlx5", "srd");

    private static final List<String> OTHERS = words(
            "self tcp posix sysv xpmem knem cma cuda_copy cuda_ipc gdr_copy "
                    + "rocm_copy rocm_ipc rocm_gdr ze_copy ze_ipc ze_gdr gaudi_gdr ugni_rdma ugni_smsg ugni_udt cm rdmacm sockcm");

    private static final Map<String, String> ALIASES = Map.ofEntries(
            Map.entry("mm", "posix sysv xpmem"),
            Map.entry("sm", "posix sysv xpmem knem cma"),
            Map.entry("shm", "posix sysv xpmem knem cma"),
            Map.entry("ib", String.join(" ", RDMA)),
            Map.entry("rc", "rc_verbs rc_mlx5"),
            Map.entry("rc_v", "rc_verbs"),
            Map.entry("rc_x", "rc_mlx5"),
            Map.entry("ud", "ud_verbs ud_mlx5"),
            Map.entry("ud_v", "ud_verbs"),
            Map.entry("ud_x", "ud_mlx5"),
            Map.entry("dc", "dc_mlx5"),
            Map.entry("dc_x", "dc_mlx5"),
            Map.entry("gga", "gga_mlx5"),
            Map.entry("cuda", "cuda_copy cuda_ipc gdr_copy"),
            Map.entry("rocm", "rocm_copy rocm_ipc rocm_gdr"),
            Map.entry("ze", "ze_copy ze_ipc ze_gdr"),
            Map.entry("gaudi", "gaudi_gdr"),
            Map.entry("ugni", "ugni_rdma ugni_smsg ugni_udt"));

    private UcxTransports() {}

    /** Every transport and alias. */
    static Set<String> names() {
        Set<String> names = new TreeSet<>(ALIASES.keySet());
        names.addAll(RDMA);
        names.addAll(OTHERS);
        return names;
    }

    /** An item of the list without the marks that turn off aliases, or keep a transport for connecting only. */
    static String plainName(String item) {
        return item.replaceFirst("^\\\\", "").replaceFirst(":aux$", "");
    }

    static List<String> members(String name) {
        return words(ALIASES.getOrDefault(name, name));
    }

    /** The transports that the list allows. Empty if it has a name that Floe does not know, which may mean anything. */
    static Optional<Set<String>> allowed(NameList list) {
        List<String> names = list.names().stream().map(UcxTransports::plainName).toList();
        if (!names().containsAll(names)) return Optional.empty();
        Set<String> named = new TreeSet<>();
        names.forEach(name -> named.addAll(members(name)));
        Set<String> allowed = new TreeSet<>(RDMA);
        allowed.addAll(OTHERS);
        allowed.removeIf(transport -> named.contains(transport) == list.isExclusion());
        return Optional.of(allowed);
    }

    private static List<String> words(String text) {
        return List.of(text.split(" "));
    }
}
