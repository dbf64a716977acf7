package dev.floe.probes.settings;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** What other builds and versions of Open MPI have, which tells an absent component from a misspelt one. */
final class OmpiNames {
    private static final Map<String, String> COMPONENTS = Map.ofEntries(
            Map.entry("btl", "self sm vader smcuda tcp openib ofi uct ugni usnic portals4"),
            Map.entry("pml", "ob1 ucx cm v yalla monitoring ubcl"),
            Map.entry("mtl", "ofi psm psm2 mxm portals4"),
            Map.entry("osc", "sm rdma pt2pt ucx portals4 monitoring"),
            Map.entry(
                    "coll",
                    "basic tuned han adapt hcoll ucc fca ml cuda accelerator sm self sync inter libnbc xhc acoll ftagree portals4 monitoring"),
            Map.entry("smsc", "cma knem xpmem accelerator"),
            Map.entry("accelerator", "cuda rocm ze null"),
            Map.entry("io", "ompio romio314 romio321 romio341"),
            Map.entry("fs", "ufs lustre gpfs ime pvfs2"),
            Map.entry("fbtl", "posix ime pvfs2"),
            Map.entry("op", "avx aarch64"),
            Map.entry("shmem", "mmap posix sysv"),
            Map.entry("rcache", "grdma gpusm rgpusm udreg"),
            Map.entry("opal", "cuda"));

    // MPI_T does not list the variables of mpirun, its daemons and OpenSHMEM.
    private static final Set<String> OTHER_LAYERS = Set.of(
            "orte", "prte", "pmix", "plm", "ras", "rmaps", "oob", "ess", "iof", "odls", "rml", "routed", "grpcomm",
            "errmgr", "state", "rtc", "schizo", "filem", "hwloc", "gds", "psec", "ptl", "oshmem", "spml", "scoll",
            "sshmem", "memheap", "atomic");
    private static final Set<String> GENERAL = Set.of("mpi", "ompi", "mpool", "fcoll", "sharedfp", "topo", "bml");

    private OmpiNames() {}

    static List<String> components(String framework) {
        return COMPONENTS.containsKey(framework)
                ? List.of(COMPONENTS.get(framework).split(" "))
                : List.of();
    }

    static boolean isOfAnotherLayer(String name) {
        return OTHER_LAYERS.contains(framework(name));
    }

    static boolean hasFrameworkOf(String name) {
        return COMPONENTS.containsKey(framework(name)) || GENERAL.contains(framework(name)) || isOfAnotherLayer(name);
    }

    static String framework(String name) {
        return name.split("_", 2)[0];
    }
}
