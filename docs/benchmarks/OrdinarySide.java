import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Ordinary.java or ordinary.c. A job that has been warmed stays, and sleeps between its turns, so that a pair takes a
 * fraction of a second and both sides find the cores in the same state. Otherwise each run starts a new job.
 */
final class OrdinarySide implements Sides.Side {
    private final List<String> command;
    private final int ranks;
    private final Duration warmUp;
    private final String[] cases;
    private final List<PrintWriter> pipes = new ArrayList<>();
    private Process job;

    /** Each case is "shape bytes steps". */
    OrdinarySide(List<String> command, int ranks, Duration warmUp, String... cases) {
        this.command = command;
        this.ranks = ranks;
        this.warmUp = warmUp;
        this.cases = cases;
    }

    @Override
    public Map<String, Double> run() throws Exception {
        if (job == null) start();
        Map<String, Double> results = new LinkedHashMap<>();
        for (String each : cases) {
            // The other sides have had the caches meanwhile.
            if (warmUp.isPositive()) time(each);
            results.put(each.replaceFirst(" \\d+$", ""), time(each));
        }
        if (warmUp.isZero()) close();
        return results;
    }

    private void start() throws Exception {
        Path folder = Files.createTempDirectory(Path.of(Sides.WORK), "pipes");
        for (int rank = 0; rank < ranks; rank++) new ProcessBuilder("mkfifo", folder + "/" + rank).start().waitFor();
        List<String> words = new ArrayList<>(command);
        words.add(folder + "/");
        job = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        for (int rank = 0; rank < ranks; rank++) {
            pipes.add(new PrintWriter(folder + "/" + rank));
            Files.delete(folder.resolve(Integer.toString(rank)));
        }
        Files.delete(folder);
        for (long end = System.nanoTime() + warmUp.toNanos(); System.nanoTime() < end; ) {
            for (String each : cases) time(each);
        }
    }

    private double time(String order) throws IOException {
        for (PrintWriter pipe : pipes) pipe.append(order + "\n").flush();
        String answer = job.inputReader().readLine();
        if (answer == null) throw new IOException(String.join(" ", command) + " failed");
        return Double.parseDouble(answer);
    }

    @Override
    public void close() throws InterruptedException {
        pipes.forEach(PrintWriter::close);
        pipes.clear();
        if (job != null) job.waitFor();
        job = null;
    }
}
