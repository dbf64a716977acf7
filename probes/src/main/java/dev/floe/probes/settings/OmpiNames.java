package dev.floe.probes.settings;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** The components of other builds and releases of Open MPI and its launcher, which tell an absent one from a misspelt one. */
final class OmpiNames {
    private static final Map<String, String> COMPONENTS = Map.ofEntries(
            Map.entry("btl", "self sm vader smcuda tcp openib ofi uct ugni usnic portals4 scif tofu"),
            Map.entry("pml", "ob1 ucx cm v yalla monitoring ubcl pami bfo crcpw"),
            Map.entry("mtl", "ofi psm psm2 mxm portals4"),
            Map.entry("osc", "sm rdma pt2pt ucx portals4 monitoring ubcl pami"),
            Map.entry(
                    "coll",
                    "basic tuned han adapt hcoll ucc fca ml cuda accelerator sm self sync inter libnbc xhc acoll ftagree portals4 monitoring ibm ucg"),
            Map.entry("smsc", "cma knem xpmem accelerator"),
            Map.entry("accelerator", "cuda rocm ze null"),
            Map.entry("io", "ompio romio romio314 romio321 romio341"),
            Map.entry("fs", "ufs lustre gpfs ime pvfs2 plfs"),
            Map.entry("fbtl", "posix ime pvfs2 plfs"),
            Map.entry("fcoll", "dynamic dynamic_gen2 individual static two_phase vulcan"),
            Map.entry("sharedfp", "individual lockedfile sm"),
            Map.entry("topo", "basic treematch"),
            Map.entry("op", "avx aarch64"),
            Map.entry("shmem", "mmap posix sysv"),
            Map.entry("rcache", "grdma gpusm rgpusm udreg"),
            Map.entry("mpool", "hugepage memkind"),
            Map.entry("memory", "patcher linux"),
            Map.entry("patcher", "overwrite linux"),
            Map.entry("reachable", "netlink weighted"),
            Map.entry("threads", "pthreads argobots qthreads"),
            Map.entry("spml", "ucx ikrit yoda"),
            Map.entry("scoll", "basic mpi ucc fca"),
            Map.entry("sshmem", "mmap sysv ucx verbs"),
            Map.entry("atomic", "basic ucx mxm"),
            Map.entry("memheap", "buddy ptmalloc"),
            Map.entry("pmix", "cray ext1x ext2x ext3x ext4x flux isolated pmix2x pmix3x pmix4x s1 s2"),
            Map.entry("plm", "rsh ssh slurm tm lsf alps pals isolated"),
            Map.entry("ras", "slurm tm pbs lsf alps gridengine simulator testrm flux"),
            Map.entry("rmaps", "round_robin ppr seq rank_file mindist resilient lsf"),
            Map.entry("ess", "env hnp pmi singleton slurm tm lsf alps pals tool"),
            Map.entry("oob", "tcp ud usock alps"),
            Map.entry("odls", "default pdefault pspawn alps"),
            Map.entry("routed", "radix binomial direct debruijn"),
            Map.entry("regx", "fwd naive reverse"),
            Map.entry("schizo", "ompi orte prte slurm alps flux jsm moab singularity"),
            Map.entry("gds", "hash ds12 ds21 shmem shmem2 shmem3"),
            Map.entry("psec", "native munge none dummy_handshake"),
            Map.entry("ptl", "tcp usock client server tool"),
            Map.entry("pnet", "opa nvd sshot simptest tcp test"));

    private static final Set<String> OF_PRRTE = Set.of(
            "orte", "prte", "plm", "ras", "rmaps", "oob", "ess", "iof", "odls", "rml", "routed", "grpcomm", "errmgr",
            "state", "rtc", "schizo", "filem", "hwloc", "regx");
    private static final Set<String> OF_PMIX = Set.of("pmix", "gds", "psec", "ptl", "pnet", "pcompress", "preg");
    private static final Set<String> GENERAL = Set.of("mpi", "ompi", "opal", "oshmem", "bml");

    private OmpiNames() {}

    static List<String> components(String framework) {
        return COMPONENTS.containsKey(framework)
                ? List.of(COMPONENTS.get(framework).split(" "))
                : List.of();
    }

    /** Whom Open MPI 5 hands a name that is given with {@code --mca}. */
    static Product owner(String name) {
        if (OF_PRRTE.contains(framework(name))) return Product.PRRTE;
        return OF_PMIX.contains(framework(name)) ? Product.PMIX : Product.OMPI;
    }

    static boolean isFramework(Product product, String name) {
        return COMPONENTS.containsKey(name) && (product == Product.OMPI || product == owner(name));
    }

    static boolean hasFrameworkOf(String name) {
        String framework = framework(name);
        return COMPONENTS.containsKey(framework) || GENERAL.contains(framework) || owner(name) != Product.OMPI;
    }

    static String framework(String name) {
        return name.split("_", 2)[0];
    }
}
