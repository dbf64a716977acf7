package dev.floe.probes.settings;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a script tells of a job besides its settings. Each answer is true only if the script says so.
 *
 * @param preamble the batch system's directives, and the modules that were loaded
 * @param command the words of the command that starts the job, joined by spaces
 */
record JobShape(String preamble, String command) {
    static final JobShape UNKNOWN = new JobShape("", "");

    private static final String SEVERAL = "(?:[2-9]|[1-9]\\d+)\\b";
    private static final Pattern RANKS = Pattern.compile(" (?:-n|--?np|--ntasks)[ =]?(\\S+)");
    private static final Pattern HOSTS = Pattern.compile(" (?:-H|--?hosts?)[ =](\\S+)");
    private static final Pattern SLURM_NODES = Pattern.compile(" (?:-N ?|--nodes[ =])(\\S+)");
    private static final Pattern ALLOCATES_HOSTS = Pattern.compile("(?m)^#SBATCH.*\\s(-N\\s*|--nodes[\\s=])" + SEVERAL
            + "|^#PBS.*\\b(select|nodes)=" + SEVERAL + "|^#BSUB.*-nnodes\\s+" + SEVERAL);
    private static final Pattern BY_HOST = Pattern.compile(" --?(n?pernode\\b|map-by[ =](node|ppr:\\d+:node))");
    private static final Pattern GPUS = Pattern.compile(
            "(?m)--gres[\\s=]gpu|--gpus\\S*[\\s=]\\w|\\bngpus=[1-9]|^#BSUB.*\\s-gpu\\s|^#SBATCH.*\\s-G\\s*[1-9]");
    // The options with which the OSU benchmarks and ucx_perftest put their buffers on a GPU.
    private static final Pattern GPU_BUFFERS =
            Pattern.compile(" (-d|-m|--accelerator)[ =](cuda|rocm)\\b|osu_.* (D [DH]|H D)\\b");
    private static final Pattern OPEN_MPI_MODULE = Pattern.compile(
            "(?im)^(?:module|ml) (?!unload|rm|del).*?open-?mpi(?:[/_-][a-z][a-z0-9.]*){0,4}?[/-]v?([1-9](?:\\.\\d+)+)");

    private static final Pattern BUNDLED_OPEN_MPI =
            Pattern.compile("(?im)^(module|ml) (?!unload|rm|del).*\\b(hpc-?x|nvhpc|foss|gompi|spectrum)");

    boolean hasOption(String pattern) {
        return Pattern.compile(" (" + pattern + ")").matcher(command).find();
    }

    boolean hasSeveralRanks() {
        return spansHosts()
                || option(RANKS).filter(ranks -> ranks.matches(SEVERAL)).isPresent();
    }

    boolean spansHosts() {
        Optional<String> ranks = option(RANKS);
        if (ranks.equals(Optional.of("1"))) return false;
        Optional<String> hosts = option(HOSTS);
        if (hosts.isPresent()) {
            List<String> names = List.of(hosts.get().split(","));
            if (names.size() < 2) return false;
            // With slots, or a host named twice, the first host may take all the ranks.
            String first = names.getFirst();
            int slots = first.matches(".*:\\d{1,6}") ? Integer.parseInt(first.replaceFirst(".*:", "")) : 1;
            boolean overflows = ranks.map(count -> count.matches("\\d{1,6}") && Integer.parseInt(count) > slots)
                    .orElse(true);
            return overflows && !hosts.get().contains("$") && Set.copyOf(names).size() == names.size();
        }
        boolean isSrun = hasOption("(\\S*/)?srun ");
        if (isSrun && option(SLURM_NODES).isPresent())
            return option(SLURM_NODES).get().matches(SEVERAL);
        // Given a number of ranks, mpirun fills one host before it uses the next.
        boolean usesAll = isSrun
                || (hasOption("(\\S*/)?mpi(run|exec)")
                        && (ranks.isEmpty() || ranks.get().contains("SLURM_NTASKS")))
                || BY_HOST.matcher(command).find();
        return usesAll && ALLOCATES_HOSTS.matcher(preamble).find();
    }

    boolean asksForGpus() {
        return GPUS.matcher(preamble + "\n" + command).find();
    }

    boolean passesGpuBuffers() {
        return GPU_BUFFERS.matcher(command).find();
    }

    /** The release of Open MPI that the script loads as a module, which need not be the one that Floe found. */
    Optional<Release> openMpi() {
        return OPEN_MPI_MODULE
                .matcher(preamble)
                .results()
                .reduce((_, last) -> last)
                .map(module -> new Release(module.group(1)))
                .or(() -> Optional.of(Release.UNKNOWN)
                        .filter(_ -> BUNDLED_OPEN_MPI.matcher(preamble).find()));
    }

    private Optional<String> option(Pattern pattern) {
        Matcher option = pattern.matcher(command);
        return option.find() ? Optional.of(option.group(1)) : Optional.empty();
    }
}
