import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The programs that are compared. Each run gives nanoseconds for one operation, under the name of each case. */
final class Sides {
    static final String PEERS = System.getenv("PEERS");
    static final String WORK = System.getenv("WORK");

    interface Side {
        Map<String, Double> run() throws Exception;

        default void close() throws InterruptedException {}
    }

    /** Latency tests give their median, and the others their whole time over their count. Cases are "test bytes". */
    static Side floe(String arguments) {
        return () -> {
            Map<String, Double> cases = new LinkedHashMap<>();
            for (String line : output(words("perf --csv --duration 0.3s " + arguments, System.getenv("FLOE")))) {
                String[] fields = line.split(",");
                if (fields[0].equals("test")) continue;
                String name = fields[0] + " " + fields[2];
                cases.put(name, Double.valueOf(fields[name.contains("_lat") ? 5 : 4]));
                cases.put(name + " p99", Double.valueOf(fields[6]));
                cases.put(name + " p99.9", Double.valueOf(fields[7]));
                cases.put(name + " heap", Double.valueOf(fields[11]));
            }
            return cases;
        };
    }

    /** UCX through Floe's own loops. Each case is "test bytes iterations window". */
    static Side ucp(String settings, String... cases) {
        List<String> command = words(("UCX_NET_DEVICES=lo " + settings).strip(), "env");
        command.add(WORK + "/ucp");
        return lines("", with(command, String.join(" ", cases)));
    }

    /** UCX through ucx_perftest, with the same cases. */
    static Side ucx(String settings, String... cases) {
        return () -> {
            List<String> batch = new ArrayList<>();
            for (String each : cases) {
                String[] parts = each.split(" ");
                long count = Long.parseLong(parts[2]);
                batch.add("case -t " + parts[0] + " -s " + parts[1] + " -n " + count + " -w " + (count / 4 + 1) + " -O " + parts[3]);
            }
            Path file = Files.write(Path.of(WORK, "batch"), batch);
            List<String> command = words(("UCX_NET_DEVICES=lo " + settings).strip(), "env");
            command.addAll(List.of(PEERS + "/ucx/bin/ucx_perftest", "-b", file.toString(), "-p", freePort()));
            return perftest(command, cases);
        };
    }

    private static Map<String, Double> perftest(List<String> command, String[] cases) throws Exception {
        Process server = new ProcessBuilder(with(command, "-c 0"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            String listening = ":%04X 00000000:0000 0A".formatted(Integer.valueOf(command.getLast()));
            while (server.isAlive() && !Files.readString(Path.of("/proc/net/tcp")).contains(listening)) Thread.sleep(5);
            Map<String, Double> results = new LinkedHashMap<>();
            for (String line : output(with(command, "127.0.0.1 -c 1 -f -v"))) {
                String[] fields = line.split(",");
                if (!fields[0].equals("case")) continue;
                String name = cases[results.size()].replaceFirst(" \\d+ \\d+$", "");
                results.put(name, name.contains("_lat") ? 1000 * Double.parseDouble(fields[2]) : 1e9 / Double.parseDouble(fields[8]));
            }
            return results;
        } finally {
            server.destroy();
            server.waitFor();
        }
    }

    private static String freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return Integer.toString(socket.getLocalPort());
        }
    }

    static Side floeProgram(int ranks, String program) {
        return lines("", floeRun(ranks, program));
    }

    static List<String> floeRun(int ranks, String program) {
        return words("run --bind core -n " + ranks + " " + program, System.getenv("FLOE"));
    }

    /** As Netty's, its threads may use either core. */
    static Side floeCalls(String transport) {
        String run = " run -n 2 --mca transport self," + transport + " FloeCalls.java";
        return lines("", words("-c 0,1 " + System.getenv("FLOE") + run, "taskset"));
    }

    static Side netty() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String options = " --sun-misc-unsafe-memory-access=allow -cp " + WORK + "/* NettyCalls.java";
        return lines("", words("-c 0,1 " + java + options, "taskset"));
    }

    static Side openMpi(String prefix, int ranks, String options, String program) {
        return lines(prefix, mpirun(ranks, options, program));
    }

    static List<String> mpirun(int ranks, String options, String program) {
        // Told that they share cores, its ranks yield while they wait.
        String placing = ranks > 2 ? "--map-by core:oversubscribe --bind-to core:overload-allowed --mca mpi_yield_when_idle 1" : "--bind-to core";
        List<String> command = words("UCX_NET_DEVICES=lo PMIX_MCA_ptl_base_if_include=lo", "env");
        command.addAll(words("--allow-run-as-root " + placing + " -n " + ranks + " " + options, PEERS + "/ompi/bin/mpirun"));
        String[] parts = program.split(" ");
        parts[0] = WORK + "/" + parts[0];
        command.addAll(List.of(parts));
        return command;
    }

    static Side java17(String prefix, String mainClass) {
        List<String> command = new ArrayList<>(List.of("env", "LD_LIBRARY_PATH=" + PEERS + "/ucx/lib", "UCX_TLS=posix"));
        command.addAll(List.of("UCX_ERROR_SIGNALS=", "taskset", "-c", "0,1", System.getenv("JAVA_17")));
        for (String opened : List.of("jdk.internal.misc", "sun.nio.ch", "java.util.zip")) {
            command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
        }
        command.addAll(List.of("-cp", WORK + ":" + WORK + "/*", mainClass));
        return lines(prefix, command);
    }

    /** A program whose lines are a case's name and its nanoseconds. */
    private static Side lines(String prefix, List<String> command) {
        return () -> {
            Map<String, Double> cases = new LinkedHashMap<>();
            for (String line : output(command)) {
                int split = line.lastIndexOf(' ');
                if (line.matches(".* [\\d.]+")) cases.put(prefix + line.substring(0, split), Double.valueOf(line.substring(split)));
            }
            return cases;
        };
    }

    private static List<String> words(String arguments, String program) {
        return with(List.of(program), arguments);
    }

    private static List<String> with(List<String> command, String arguments) {
        List<String> longer = new ArrayList<>(command);
        longer.addAll(List.of(arguments.split(" +")));
        return longer;
    }

    private static List<String> output(List<String> command) throws Exception {
        Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        List<String> lines = process.inputReader().lines().toList();
        if (process.waitFor() != 0) throw new IOException(String.join(" ", command) + " failed: " + lines);
        return lines;
    }
}
