package dev.floe.cli.perf;

import java.util.Arrays;
import java.util.Locale;

/**
 * The result of one test at one size. Times are nanoseconds for one operation, which for a ping-pong is half the round
 * trip; in a windowed test the percentiles are those of whole windows.
 *
 * @param percentileNanos at the percentile that {@code -R} asked for
 * @param heapBytesPerMessage of the rank that allocated more
 */
public record Measurement(
        String test,
        String transport,
        long bytes,
        long iterations,
        double averageNanos,
        double medianNanos,
        double p99Nanos,
        double p999Nanos,
        double percentileNanos,
        double messagesPerSecond,
        double mebibytesPerSecond,
        double heapBytesPerMessage,
        long garbageCollections) {

    static final String CSV_HEADER =
            "test,transport,bytes,iterations,averageNanos,medianNanos,p99Nanos,p999Nanos,percentileNanos,"
                    + "messagesPerSecond,mebibytesPerSecond,heapBytesPerMessage,garbageCollections";

    String toCsv() {
        return String.format(
                Locale.ROOT,
                "%s,%s,%d,%d,%.2f,%.2f,%.2f,%.2f,%.2f,%.1f,%.3f,%.4f,%d",
                test,
                transport,
                bytes,
                iterations,
                averageNanos,
                medianNanos,
                p99Nanos,
                p999Nanos,
                percentileNanos,
                messagesPerSecond,
                mebibytesPerSecond,
                heapBytesPerMessage,
                garbageCollections);
    }

    static Measurement ofCsv(String line) {
        String[] fields = line.split(",");
        double[] figures =
                Arrays.stream(fields, 4, 12).mapToDouble(Double::parseDouble).toArray();
        return new Measurement(
                fields[0],
                fields[1],
                Long.parseLong(fields[2]),
                Long.parseLong(fields[3]),
                figures[0],
                figures[1],
                figures[2],
                figures[3],
                figures[4],
                figures[5],
                figures[6],
                figures[7],
                Long.parseLong(fields[12]));
    }
}
