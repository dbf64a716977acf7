package dev.floe.probes.diagnosis;

import dev.floe.engine.schema.LibrarySchema.OwnMemory;
import dev.floe.engine.schema.PathSchema;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.LibraryState;
import dev.floe.probes.model.PathState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Grouping;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Watched ranks that use TCP where there is something faster. It needs no path's list of peers, which is long. */
public final class TcpRule implements Rule {
    @Override
    public List<Finding> apply(WaitGraph graph) {
        return judge(graph.job()).stream().toList();
    }

    public static Optional<Finding> judge(JobState job) {
        if (!job.isNative() || job.size() < 2) return Optional.empty();
        ProcessState first = job.processes().getFirst();
        boolean oneHost =
                job.processes().size() == job.size() && job.processes().stream().allMatch(first::sharesHostWith);
        Stream<Map.Entry<String, Integer>> causes = job.processes().parallelStream()
                .flatMap(process -> process
                        .libraries()
                        .flatMap(library -> cause(job, process, library, oneHost))
                        .map(cause -> Map.entry(cause, process.rank()))
                        .stream());
        Map<String, List<Integer>> ranksByCause = Grouping.by(causes, Map.Entry::getKey, Map.Entry::getValue);
        if (ranksByCause.isEmpty()) return Optional.empty();
        List<Integer> ranks =
                ranksByCause.values().stream().flatMap(List::stream).toList();
        return Optional.of(
                new Finding(
                        "tcp-fallback",
                        Verdict.HEALTHY,
                        ranks,
                        Phrases.ranks(ranks, "sends", "send")
                                + " over TCP, where a faster transport should be possible",
                        ranksByCause.entrySet().stream()
                                .map(each -> Text.ranks(each.getValue()) + ": " + each.getKey())
                                .toList(),
                        "'floe explain " + job.name() + ":" + ranks.getFirst()
                                + "' shows the settings that choose the transport. If none excludes the faster one, the library was built without it or could not open it."));
    }

    private static Optional<String> cause(JobState job, ProcessState process, LibraryState library, boolean oneHost) {
        List<PathState> paths = process.paths();
        Optional<PathState> tcp = paths.stream().filter(PathState::isTcp).findFirst();
        if (tcp.isEmpty() || library.isWithoutMpi()) return Optional.empty();
        String way = library.layer() + " uses " + tcp.get().describe();
        if (library.ownMemory() == OwnMemory.NONE && (oneHost || sendsWithinHostOverTcp(job, process, paths)))
            return Optional.of(way + " within one host, instead of shared memory");
        if (oneHost || library.rdmaDevice().isEmpty()) return Optional.empty();
        return Optional.of(way + ", although the host's RDMA device " + library.rdmaDevice() + " has an active port");
    }

    private static boolean sendsWithinHostOverTcp(JobState job, ProcessState process, List<PathState> paths) {
        return process.reading().image().table(PathSchema.TABLE).leftOut() == 0
                && paths.stream().allMatch(path -> path.isTcp() || path.isSelf())
                && process.endpointsByRank().values().stream()
                        .filter(endpoint -> endpoint.peer() != process.rank()
                                && endpoint.traffic().messagesSent() > 0)
                        .anyMatch(endpoint -> job.rank(endpoint.peer())
                                .filter(process::sharesHostWith)
                                .isPresent());
    }
}
