import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Runs Floe and then its peers, again and again, and prints a table row for each case. The ratio is Floe's time over the
 * peer's, as the median of the pairs; where a peer has several settings or programs, each pair uses the fastest.
 */
public class Compare {
    /** @param rounds how many times as many pairs it gets, since they are quick */
    record Group(Sides.Side floe, List<Sides.Side> peers, int rounds) {}

    record Row(String name, double floe, double peer, double ratio, double lowest, double highest) {}

    static final String OB1 = "--mca pml ob1 --mca btl sm,self";
    static final String THROUGH_UCX = "--mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any";
    static final Map<String, Group> GROUPS = new LinkedHashMap<>();

    static void group(String name, Sides.Side floe, Sides.Side... peers) {
        GROUPS.put(name, new Group(floe, List.of(peers), 1));
    }

    static void shm(String name, String arguments, String... cases) {
        againstUcx(name, arguments, List.of("", "UCX_TLS=posix"), cases);
    }

    static void tcp(String name, String arguments, String... cases) {
        String tuned = "UCX_TLS=tcp UCX_TCP_TX_SEG_SIZE=256k UCX_TCP_RX_SEG_SIZE=1m";
        againstUcx(name, "-x tcp " + arguments, List.of(tuned, "UCX_TLS=tcp"), cases);
    }

    static void againstUcx(String name, String arguments, List<String> settings, String... cases) {
        List<Sides.Side> peers = new ArrayList<>();
        for (String each : settings) peers.addAll(List.of(Sides.ucx(each, cases), Sides.ucp(each, cases)));
        GROUPS.put(name, new Group(Sides.floe(arguments), peers, 1));
    }

    /** Compares Floe with itself, without the further arguments. */
    static void cost(String name, String arguments, String further) {
        group(name, Sides.floe(arguments + " " + further), Sides.floe(arguments));
    }

    /** Against the faster of Open MPI's two ways. Each case is "shape bytes steps", as in Ordinary.java. */
    static void ordinary(String name, int ranks, int warmSeconds, String... cases) {
        Duration warmUp = Duration.ofSeconds(warmSeconds);
        List<Sides.Side> peers = new ArrayList<>();
        for (String way : List.of(OB1, THROUGH_UCX)) {
            peers.add(new OrdinarySide(Sides.mpirun(ranks, way, "ordinary"), ranks, warmUp.dividedBy(10), cases));
        }
        Sides.Side floe = new OrdinarySide(Sides.floeRun(ranks, "Ordinary.java"), ranks, warmUp, cases);
        GROUPS.put(name, new Group(floe, peers, warmSeconds > 0 ? 7 : 1));
    }

    static void declareGroups() {
        ordinary("exchange", 2, 6, "exchange 64 20000", "exchange 4096 5000", "exchange 65536 500", "exchange 1048576 50");
        ordinary("stream", 2, 4, "stream 65536 2000", "stream 1048576 100");
        ordinary("short-small", 2, 0, "exchange 64 400000");
        ordinary("short-large", 2, 0, "exchange 1048576 1500");
        ordinary("crowded", 4, 12, "exchange 64 3000", "allreduce 8 2000");
        group("calls-shm", Sides.floeCalls("shm"), Sides.netty());
        group("calls-tcp", Sides.floeCalls("tcp"), Sides.netty());
        shm("latency", "-t tag_lat", "tag_lat 8 300000 1");
        shm("rate", "-t tag_bw", "tag_bw 8 3000000 32");
        shm("bandwidth", "-t tag_bw -s 64k,1m", "tag_bw 65536 15000 32", "tag_bw 1048576 1000 32");
        shm("blocking", "-t tag_bw -s 1m -O 1", "tag_bw 1048576 1000 1");
        shm("remote", "-t put_lat,fadd", "ucp_put_lat 8 300000 1", "ucp_fadd 8 3000000 1");
        group("aeron", Sides.floe("-t am_bw"), Sides.java17("ucp_am_bw ", "AeronRate"));
        group("jucx", Sides.floe("-t tag_lat"), Sides.java17("tag_lat ", "JucxLatency"));
        tcp("tcp", "-t tag_lat,tag_bw", "tag_lat 8 10000 1", "tag_bw 8 20000 32");
        tcp("tcp-bandwidth", "-t tag_bw -s 1m", "tag_bw 1048576 400 32");
        group("pack", Sides.floeProgram(1, "Pack.java"), Sides.openMpi("", 1, "--mca pml ob1", "pack"));
        group("allreduce", Sides.floeProgram(2, "Allreduce.java"), Sides.openMpi("", 2, OB1, "allreduce"));
        shm("small-sizes", "-t tag_bw -s 64,512,4k", "tag_bw 64 1000000 32", "tag_bw 512 400000 32", "tag_bw 4096 100000 32");
        shm("middle-sizes", "-t tag_bw -s 32k,256k", "tag_bw 32768 20000 32", "tag_bw 262144 3000 32");
        shm("large-sizes", "-t tag_bw -s 8m,64m -O 4", "tag_bw 8388608 60 4", "tag_bw 67108864 12 4");
        group("cold", Sides.floe("-t tag_bw -s 4k,1m --cold"),
                Sides.openMpi("tag_bw ", 2, THROUGH_UCX, "cold 4096 1048576"),
                Sides.openMpi("tag_bw ", 2, THROUGH_UCX + " -x UCX_TLS=posix,self", "cold 4096 1048576"));
        cost("depth", "-t tag_posted,tag_unexpected", "--depth 100000");
        cost("canary", "-t tag_bw", "--mca memory_guard canary");
        String recording = "--mca record_directory " + Path.of(System.getProperty("java.io.tmpdir"), "floe-benchmark");
        cost("jfr-trace", "-t tag_bw", recording + " --mca record_profile trace");
        cost("mixed", "-t tag_lat,tag_bw", "--mixed");
        cost("idle-peers", "-t tag_lat", "--ranks 64 -J-Xmx64m");
    }

    public static void main(String[] arguments) throws Exception {
        declareGroups();
        List<String> wanted = new ArrayList<>(List.of(arguments));
        int pairs = 7;
        if (wanted.size() >= 2 && wanted.getFirst().equals("--pairs")) {
            pairs = Integer.parseInt(wanted.get(1));
            wanted.subList(0, 2).clear();
        }
        if (!GROUPS.keySet().containsAll(wanted)) {
            System.err.println("The groups are: " + String.join(" ", GROUPS.keySet()));
            System.exit(2);
        }
        System.out.println("| Group | Case | Floe, ns | Peer, ns | Time ratio | Middle half | Floe's p99, p99.9, heap bytes |");
        System.out.println("|---|---|--:|--:|--:|---|---|");
        List<Row> sweep = new ArrayList<>();
        for (String name : wanted.isEmpty() ? GROUPS.keySet() : wanted) {
            List<Row> rows = measure(name, GROUPS.get(name), pairs * GROUPS.get(name).rounds);
            if (name.equals("rate") || name.equals("bandwidth") || name.endsWith("-sizes")) sweep.addAll(rows);
        }
        if (sweep.size() > 1) Files.writeString(Path.of(Sides.WORK, "sizes.svg"), Plot.of(sweep));
    }

    static List<Row> measure(String groupName, Group group, int pairs) throws Exception {
        List<Map<String, Double>> ours = new ArrayList<>();
        List<Map<String, Double>> theirs = new ArrayList<>();
        for (int pair = 0; pair < pairs; pair++) {
            ours.add(group.floe.run());
            Map<String, Double> fastest = new LinkedHashMap<>();
            for (Sides.Side peer : group.peers) peer.run().forEach((name, nanos) -> fastest.merge(name, nanos, Math::min));
            theirs.add(fastest);
        }
        group.floe.close();
        for (Sides.Side peer : group.peers) peer.close();
        List<Row> rows = new ArrayList<>();
        for (String name : theirs.getFirst().keySet()) {
            if (name.matches(".* (p99.*|heap)")) continue;
            List<Double> ratios = new ArrayList<>();
            for (int pair = 0; pair < pairs; pair++) ratios.add(ours.get(pair).get(name) / theirs.get(pair).get(name));
            ratios.sort(null);
            Row row = new Row(name, median(ours, name), median(theirs, name), ratios.get(pairs / 2), ratios.get(pairs / 4), ratios.get(pairs - 1 - pairs / 4));
            String tail = !ours.getFirst().containsKey(name + " p99") ? "" : String.format(
                    Locale.ROOT, "%.0f, %.0f, %.2f", median(ours, name + " p99"), median(ours, name + " p99.9"), median(ours, name + " heap"));
            System.out.printf(Locale.ROOT, "| %s | %s | %.0f | %.0f | %.2f | %.2f to %.2f | %s |%n",
                    groupName, name, row.floe, row.peer, row.ratio, row.lowest, row.highest, tail);
            rows.add(row);
        }
        return rows;
    }

    static double median(List<Map<String, Double>> runs, String name) {
        return runs.stream().map(run -> run.get(name)).sorted().toList().get(runs.size() / 2);
    }
}
