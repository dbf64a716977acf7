package dev.floe.cli.perf;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.function.Consumer;

/** Takes the ranks' output, and tells the results from whatever else their JVMs print. */
final class ResultLines extends Writer {
    private final Consumer<Measurement> results;
    private final PrintWriter others;
    private final StringBuilder line = new StringBuilder();

    ResultLines(Consumer<Measurement> results, PrintWriter others) {
        this.results = results;
        this.others = others;
    }

    @Override
    public synchronized void write(char[] text, int offset, int length) {
        for (int i = offset; i < offset + length; i++) {
            if (text[i] != '\n') {
                line.append(text[i]);
                continue;
            }
            if (line.indexOf(PerfRank.MARK) == 0)
                results.accept(Measurement.ofCsv(line.substring(PerfRank.MARK.length())));
            else others.println(line);
            line.setLength(0);
        }
    }

    @Override
    public void flush() {
        others.flush();
    }

    @Override
    public void close() {}
}
