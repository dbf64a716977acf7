import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Request;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Has every rank exchange 8 bytes with every other, checks them, and prints what a peer costs the median rank. */
public class PeerCost {
    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (Job job = Floe.join()) {
            if (job.size() < 2) throw new IllegalArgumentException("run 2 ranks or more");
            // The first reading loads classes.
            usage();
            long[] before = usage();
            // Peers connect in the background, so none may start before the slowest has taken its reading.
            Thread.sleep(5_000);
            exchange(job);
            long[] growth = usage();
            for (int i = 0; i < growth.length; i++) growth[i] -= before[i];
            long[] all = new long[growth.length * job.size()];
            job.allgather(MemorySegment.ofArray(growth), MemorySegment.ofArray(all));
            if (job.rank() != 0) return;
            System.out.printf(
                    "%s, %d ranks, per peer: %.1f descriptors, %.0f KiB private, %.0f KiB shared%n",
                    job.endpoint(1).transport(),
                    job.size(),
                    perPeer(job, all, 0),
                    perPeer(job, all, 1),
                    perPeer(job, all, 2));
        }
    }

    static void exchange(Job job) {
        int size = job.size();
        List<Request> sends = new ArrayList<>();
        for (int distance = 1; distance < size; distance++) {
            int to = (job.rank() + distance) % size;
            sends.add(job.isend(to, 1, MemorySegment.ofArray(new long[] {(long) job.rank() * size + to})));
        }
        MemorySegment word = MemorySegment.ofArray(new long[1]);
        for (int distance = 1; distance < size; distance++) {
            int from = (job.rank() + size - distance) % size;
            job.receive(from, 1, word);
            if (word.get(JAVA_LONG, 0) != (long) from * size + job.rank()) throw new AssertionError("from " + from);
        }
        sends.forEach(Request::await);
    }

    static long[] usage() throws IOException {
        List<String> status = Files.readAllLines(Path.of("/proc/self/status"));
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return new long[] {descriptors.count(), kibibytes(status, "RssAnon:"), kibibytes(status, "RssShmem:")};
        }
    }

    static long kibibytes(List<String> status, String name) {
        String line = status.stream().filter(each -> each.startsWith(name)).findFirst().orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }

    static double perPeer(Job job, long[] all, int figure) {
        long[] sorted = IntStream.range(0, job.size())
                .mapToLong(rank -> all[3 * rank + figure])
                .sorted()
                .toArray();
        return sorted[sorted.length / 2] / (job.size() - 1.0);
    }
}
